package main

import (
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"surtido/internal/testenv"
)

func TestNothingAcceptedIsLostToKillNine(t *testing.T) {
	t.Parallel()
	i := testenv.NewPrivateInstallation(t)
	t.Cleanup(func() { i.Start("import", "products", os.DevNull).Wait() }) // Stops the servers if the test ends at a kill.

	// With no stage running, the order is still pending when everything dies.
	server := i.Start("serve", "--roles", "web")
	address := server.Ready()
	a := api{t, address, stockCompany(i)}
	order := a.place("before the crash", 3)
	server.Kill()
	for _, pid := range serverPIDs(t, i.Data) {
		must(t, syscall.Kill(pid, syscall.SIGKILL))
	}

	server = i.Start("serve")
	a.url = server.Ready()
	a.waitUntilReady(order.ID)

	// This time the servers survive, and the next process takes them over.
	server.Kill()
	server = i.Start("serve")
	a.url = server.Ready()
	if again := a.place("before the crash", 3); again.ID != order.ID {
		t.Errorf("the same key made order %s, then %s", order.ID, again.ID)
	}
	a.waitUntilReady(a.place("after the crash", 4).ID)
	a.waitForStock(apiStock{OnHand: 93})
	i.Must("verify")
	wantResult(t, server.Stop(), 0, "")
	wantServersStopped(t, i.Data)
}

func TestAnOrdinaryUserCanRunIt(t *testing.T) {
	t.Parallel()
	i := testenv.NewPrivateInstallation(t)
	if os.Geteuid() == 0 {
		becomeNobody(t, i)
	}
	// If the tests run under nohup, the server would rightly ignore a hang-up. A child doesn't inherit a handler.
	hangUps := make(chan os.Signal, 1)
	signal.Notify(hangUps, syscall.SIGHUP)
	defer signal.Stop(hangUps)
	server := i.Start("serve")
	server.Ready()
	add := []string{"user", "add", "--login", "ana", "--name", "Ana", "--role", "viewer", "--password-stdin"}
	wantResult(t, i.RunWithInput("a long enough password", add...), 0, "Created ana")
	wantResult(t, i.Run("token", "create", "--user", "ana"), 0, "surtido_")

	if nobody := i.Account; nobody != nil {
		// Root's files would lock the owner out.
		i.Account = nil
		wantResult(t, i.Run("verify"), exitFailed, "run the command as that user")
	}
	server.Signal(syscall.SIGHUP)
	wantResult(t, server.Wait(), 0, "")
	wantServersStopped(t, i.Data)
}

// becomeNobody moves the installation and its binary out of root's private folders.
func becomeNobody(t *testing.T, i *testenv.Installation) {
	t.Helper()
	const nobody = 65534
	home, err := os.MkdirTemp("/tmp", "surtido-nobody-")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(home)) })
	must(t, os.Chown(home, nobody, nobody))
	binary, err := os.ReadFile(i.Binary)
	must(t, err)
	i.Binary, i.Data, i.Account = filepath.Join(home, "surtido"), filepath.Join(home, "data"), &syscall.Credential{Uid: nobody, Gid: nobody}
	// A child forked by another test meanwhile would keep the copy open for writing, and so unrunnable.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	must(t, os.WriteFile(i.Binary, binary, 0o755))
	must(t, os.Chown(i.Binary, nobody, nobody))
}

func serverPIDs(t *testing.T, folder string) (pids []int) {
	t.Helper()
	for _, server := range []string{"postgres", "redis"} {
		content, err := os.ReadFile(filepath.Join(folder, server, "alive.lock"))
		must(t, err)
		pid, err := strconv.Atoi(strings.TrimSpace(string(content)))
		must(t, err)
		pids = append(pids, pid)
	}
	return pids
}

// wantServersStopped looks for what each server removes when it stops in good order.
func wantServersStopped(t *testing.T, folder string) {
	t.Helper()
	for _, trace := range []string{"postgres/cluster/postmaster.pid", "redis/redis.sock"} {
		if _, err := os.Lstat(filepath.Join(folder, trace)); !os.IsNotExist(err) {
			t.Errorf("%s is still there: %v", trace, err)
		}
	}
}
