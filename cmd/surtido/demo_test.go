package main

import (
	"net/url"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/model"
)

func TestTheDemoAndRealDataKeepApart(t *testing.T) {
	t.Parallel()
	i := testenv.NewPrivateInstallation(t)
	home := i.Data
	i.Data, i.Env = "", []string{"XDG_DATA_HOME=" + home}
	demoFolder, realFolder := filepath.Join(home, "surtido", "demo"), filepath.Join(home, "surtido", "data")

	demo := i.Start("demo")
	address := demo.Ready()
	for _, role := range model.Roles {
		if !opensSession(t, address+"/login/demo", url.Values{"role": {string(role)}}) {
			t.Errorf("no one-click sign-in as %s", role)
		}
	}
	i.Must("verify", "--data", demoFolder)
	wantResult(t, i.Run("serve", "--data", demoFolder), exitFailed, "sample company")

	i.Must("migrate")
	wantResult(t, i.Run("demo", "--data", realFolder), exitFailed, "real data")

	demo.Signal(syscall.SIGINT)
	result := demo.Wait()
	wantResult(t, result, 0, address)
	if strings.Contains(result.Stderr, "level=ERROR") {
		t.Error("Ctrl-C was not a clean stop")
	}
	wantServersStopped(t, demoFolder)
	wantServersStopped(t, realFolder)
}
