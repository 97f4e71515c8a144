package main

import (
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"surtido/internal/testenv"
)

var (
	noRecentCase = regexp.MustCompile(`\nsurtido_recent_worst_seconds{.*} 0\n`)
	metricName   = regexp.MustCompile(`\b(surtido|go|process)_[a-z_]+`)
	measureName  = regexp.MustCompile(`measure=\\?"([a-z_]+)`)
)

func (a api) get(path string) (status int, body string) {
	a.t.Helper()
	request, err := http.NewRequestWithContext(a.t.Context(), http.MethodGet, a.url+path, nil)
	must(a.t, err)
	request.Header.Set("Authorization", "Bearer "+a.token)
	response, err := client.Do(request)
	must(a.t, err)
	defer response.Body.Close()
	content, err := io.ReadAll(response.Body)
	must(a.t, err)
	return response.StatusCode, string(content)
}

func (a api) metrics() string {
	a.t.Helper()
	status, body := a.get("/metrics")
	if status != http.StatusOK || !strings.Contains(body, "\nsurtido_database_up 1\n") {
		a.t.Logf("/metrics answered %d:\n%.500s", status, body)
	}
	return body
}

func TestMetricsAndLogsFollowAnOrderAndKeepSecrets(t *testing.T) {
	t.Parallel()
	const secret = "s3cr3t-of-the-operator"
	// It hangs up, which is the kind of failure whose error quotes the URL.
	logistics := testenv.NewReceiver(t)
	logistics.Answer(func(testenv.Call, <-chan struct{}) (int, string) { panic(http.ErrAbortHandler) })
	i := testenv.NewInstallation(t)
	i.DatabaseURL += "&password=" + secret
	i.Env = []string{
		"SURTIDO_LOG_LEVEL=debug", "SURTIDO_METRICS_ADDR=127.0.0.1:0",
		"SURTIDO_LOGISTICS_URL=" + logistics.URL + "/" + secret + "?key=" + secret, "SURTIDO_WEBHOOK_SECRET=" + testenv.WebhookSecret,
		"SURTIDO_ALERT_URL=" + logistics.URL + "/" + secret,
	}
	server := i.Start("serve")
	manager := api{t, server.Ready(), stockCompany(i)}
	wantResult(t, i.RunWithInput(secret, "user", "add", "--login", "ana", "--name", "Ana", "--role", "admin", "--password-stdin"), 0, "ana")
	admin := api{t, manager.url, strings.TrimSpace(i.Must("token", "create", "--user", "ana"))}
	opensSession(t, admin.url+"/login", url.Values{"login": {"ana"}, "password": {secret}})
	opensSession(t, admin.url+"/login?x="+secret, url.Values{"login": {secret}, "password": {secret}})
	admin.get("/" + secret)
	order := manager.place("first", 3)
	must(t, execute(t, i.DatabaseURL, `INSERT INTO notices (type, data) VALUES ('test', '{}'); INSERT INTO outbox (work, subject_id) SELECT 'notice', id FROM notices`))

	for token, want := range map[string]int{"": http.StatusUnauthorized, manager.token: http.StatusForbidden} {
		if status, _ := (api{t, admin.url, token}).get("/metrics"); status != want {
			t.Errorf("/metrics answered %d, not %d", status, want)
		}
	}
	testenv.Eventually(t, "both calls have failed", func() bool {
		all := admin.metrics()
		return strings.Contains(all, `surtido_outbox_failing{work="order.ready"} 1`) && strings.Contains(all, `surtido_outbox_failing{work="notice"} 1`)
	})
	_, all := api{t: t, url: regexp.MustCompile(`metrics=(\S+)/metrics`).FindStringSubmatch(server.Stderr())[1]}.get("/metrics")
	for _, line := range []string{
		`surtido_order_events_total{kind="ready"} 1`, `surtido_http_requests_total{route="POST /api/v1/orders",status="201"} 1`,
		`surtido_recent_cases{measure="order_ready"} 1`, `surtido_recent_cases{measure="intruder_alert"} 0`,
		`surtido_outbox_pending{work="invoicing"} 0`, `surtido_workers{work="stock"} 1`, `surtido_inbox_open 0`,
	} {
		if !strings.Contains(all, "\n"+line+"\n") {
			t.Errorf("the metrics lack %s", line)
		}
	}
	for _, file := range []string{"packaging/alerts.yml", "packaging/dashboard.json", "docs/monitoring.md"} {
		content, err := os.ReadFile(filepath.Join(testenv.Root(), file))
		must(t, err)
		for _, name := range metricName.FindAllString(string(content), -1) {
			if !regexp.MustCompile(`\n` + name + `(_count)?[{ ]`).MatchString(all) {
				t.Errorf("%s names %s, which doesn't exist", file, name)
			}
		}
		for _, name := range measureName.FindAllStringSubmatch(string(content), -1) {
			if !strings.Contains(all, `measure="`+name[1]+`"`) {
				t.Errorf("%s names the measure %s, which doesn't exist", file, name[1])
			}
		}
	}

	log := server.Stop().Stderr
	for _, line := range []string{
		`route="POST /api/v1/orders" status=201 .* user=marta .* order=` + order.ID + ` request=\w+`,
		`msg="order event" order=` + order.ID + ` kind=ready`, `call not accepted`,
	} {
		if !regexp.MustCompile(line).MatchString(log) {
			t.Errorf("the log lacks %s", line)
		}
	}
	log += i.Run("migrate", "--database-url", "postgres://ana:"+secret+"@127.0.0.1:port/x").Stderr
	log += i.Run("serve", "--redis-url", "redis://ana:"+secret+"@127.0.0.1:port").Stderr
	for _, hidden := range []string{secret, admin.token, manager.token, testenv.WebhookSecret} {
		if strings.Contains(log+all, hidden) {
			t.Errorf("the log or the metrics have %s", hidden)
		}
	}
}
