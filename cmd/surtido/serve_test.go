package main

import (
	"net/http"
	"net/url"
	"os"
	"strings"
	"syscall"
	"testing"

	"surtido/internal/testenv"
)

func TestAFirstStartExplainsTheFirstAdmin(t *testing.T) {
	t.Parallel()
	i := testenv.NewInstallation(t)
	i.DatabaseURL = testenv.EmptyDatabase(t)
	first := i.Start("serve")
	address := first.Ready()
	signsIn := func(password string) bool {
		return opensSession(t, address+"/login", url.Values{"login": {"ana"}, "password": {password}})
	}
	if opensSession(t, address+"/login/demo", url.Values{"role": {"admin"}}) {
		t.Error("a real installation has one-click sign-in")
	}

	for _, path := range []string{"/try", "/try/write"} {
		response, err := client.Get(address + path)
		must(t, err)
		if must(t, response.Body.Close()); response.StatusCode != http.StatusNotFound {
			t.Errorf("a real installation answers %s with %s", path, response.Status)
		}
	}

	const password, changed = " a password with spaces ", "another long password"
	add := []string{"user", "add", "--login", "ana", "--name", "Ana Ruiz", "--role", "admin", "--password-stdin"}
	wantResult(t, i.RunWithInput("", add...), exitFailed, "standard input is empty")
	wantResult(t, i.RunWithInput(password+"\r\nnot the password\n", add...), 0, "Created ana")
	wantResult(t, i.RunWithInput(changed, add...), exitFailed, "ana")
	if !signsIn(password) || signsIn(strings.TrimSpace(password)) {
		t.Error("the password is not the first line, exactly")
	}
	wantResult(t, i.RunWithInput(changed, "user", "password", "--login", "ana", "--password-stdin"), 0, "ana")
	if !signsIn(changed) || signsIn(password) {
		t.Error("the password was not changed")
	}
	wantResult(t, first.Stop(), 0, "user add")

	second := i.Start("serve")
	second.Ready()
	if output := second.Stop().Stdout; strings.Contains(output, "user add") {
		t.Errorf("there is an admin, yet it printed:\n%s", output)
	}
	if entries, _ := os.ReadDir(i.Data); len(entries) > 0 {
		t.Errorf("both servers were named, yet the data folder has %v", entries)
	}
}

func TestRolesRunAsSeparateProcesses(t *testing.T) {
	t.Parallel()
	i := testenv.NewInstallation(t)
	token := stockCompany(i)
	a := api{t, i.Start("serve", "--roles", "web").Ready(), token}
	if address := i.Start("serve", "--roles", "security,relay,outbound,jobs").Ready(); address != "" {
		t.Errorf("a process without the web role listens at %s", address)
	}

	order := a.place("first", 3)
	i.Start("serve", "--roles", "invoicing")
	testenv.Eventually(t, "the order has an invoice", func() bool { return a.order(order.ID).Invoice != nil })
	a.waitForStock(apiStock{OnHand: 100, Reserved: 3})

	stock := i.Start("serve", "--roles", "stock")
	a.waitForStock(apiStock{OnHand: 97})
	if status := a.order(order.ID).Status; status != "preparing" {
		t.Errorf("with no dispatch process, the order is %s", status)
	}
	i.Start("serve", "--roles", "dispatch")
	a.waitUntilReady(order.ID)

	stock.Kill()
	second := a.place("second", 4)
	i.Start("serve", "--roles", "stock")
	a.waitUntilReady(second.ID)
	a.waitForStock(apiStock{OnHand: 93})
	i.Must("verify")
}

func TestWrongSettingsAreRefusedBeforeAnythingStarts(t *testing.T) {
	t.Parallel()
	i := testenv.NewPrivateInstallation(t)
	for _, c := range []struct {
		args string
		code int
		text string
	}{
		{"serve --roles web,billing", exitNothingDone, "billing"},
		{"serve --stage-deadline soon", exitFailed, "SURTIDO_STAGE_DEADLINE"},
		{"serve --heartbeat 1m", exitFailed, "SURTIDO_HEARTBEAT"},
		{"serve --stage-deadline 0s", exitFailed, "SURTIDO_STAGE_DEADLINE"},
		{"serve --logistics-url http://127.0.0.1:1", exitFailed, "SURTIDO_WEBHOOK_SECRET"},
		{"serve --alert-url http://127.0.0.1:1 --webhook-secret whsec_!", exitFailed, "SURTIDO_WEBHOOK_SECRET"},
		{"serve --stock-url 127.0.0.1:1 --webhook-secret whsec_c2VjcmV0", exitFailed, "SURTIDO_STOCK_URL"},
		{"serve --trusted-proxies nginx", exitFailed, "SURTIDO_TRUSTED_PROXIES"},
		{"serve --addr 8080", exitFailed, "SURTIDO_ADDR"},
		{"serve --metrics-addr 9100", exitFailed, "SURTIDO_METRICS_ADDR"},
		{"serve --drain-delay soon", exitFailed, "SURTIDO_DRAIN_DELAY"},
		{"serve --addr :0", exitFailed, "SURTIDO_TLS_CERT"},
		{"serve --tls-cert missing.pem", exitFailed, "SURTIDO_TLS_KEY"},
		{"serve --tls-cert missing.pem --tls-key missing.pem", exitFailed, "missing.pem"},
		{"demo --addr :0", exitFailed, "loopback"},
		{"demo --addr 0.0.0.0:0", exitFailed, "loopback"},
		{"import cheeses cheeses.csv", exitNothingDone, "warehouses"},
		{"import products missing.csv", exitNothingDone, "missing.csv"},
		{"user add --login ana --name Ana --role admin", exitNothingDone, "--password-stdin"},
	} {
		wantResult(t, i.Run(strings.Fields(c.args)...), c.code, c.text)
	}
	if entries, _ := os.ReadDir(i.Data); len(entries) > 0 {
		t.Errorf("the data folder has %v", entries)
	}
}

func TestDuringTheDrainDelayOnlyReadinessFails(t *testing.T) {
	t.Parallel()
	process := testenv.NewInstallation(t).Start("serve", "--roles", "web", "--drain-delay", "1h")
	defer process.Kill()
	address := process.Ready()
	status := func(path string) int {
		response, err := client.Get(address + path)
		must(t, err)
		must(t, response.Body.Close())
		return response.StatusCode
	}
	before := status("/readyz")
	process.Signal(syscall.SIGTERM)
	testenv.Eventually(t, "it is no longer ready", func() bool { return status("/readyz") == http.StatusServiceUnavailable })
	if page := status("/login"); before != http.StatusOK || page != http.StatusOK {
		t.Errorf("/readyz answered %d before, and a page %d after", before, page)
	}
}

func TestAnAddressInUseIsAnError(t *testing.T) {
	t.Parallel()
	i := testenv.NewInstallation(t)
	taken := strings.TrimPrefix(i.Start("serve", "--roles", "web").Ready(), "http://")
	wantResult(t, i.Run("serve", "--addr", taken), exitFailed, "address already in use")
}
