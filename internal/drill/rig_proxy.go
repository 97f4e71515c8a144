package drill

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"surtido/internal/private"
	"surtido/packaging"
)

var errNoNginx = errors.New("nginx was not found: install it with `apt-get install nginx` or `brew install nginx`")

// nginxFrame is what the machine's own nginx.conf would be. It is one process, which touches nothing outside its folder.
const nginxFrame = `
daemon off;
master_process off;
pid nginx.pid;
events { worker_connections 2048; }
http {
	access_log off;
	client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp; uwsgi_temp_path temp; scgi_temp_path temp;
%s
}`

// startProxy runs the documented configuration, with only its addresses changed, and sends visitors there.
func (r *rig) startProxy(ctx context.Context) error {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	r.address = free.Addr().String()
	_ = free.Close()
	site := packaging.Nginx
	for example, actual := range map[string]string{
		"listen 80;": "listen " + r.address + ";", "10.0.0.11:8080": r.processes["web"].address, "10.0.0.12:8080": r.processes["web/2"].address,
	} {
		if !strings.Contains(site, example) {
			return fmt.Errorf("the example for nginx lacks %q", example)
		}
		site = strings.ReplaceAll(site, example, actual)
	}
	folder := filepath.Join(r.folder, "nginx")
	configuration, log := filepath.Join(folder, "nginx.conf"), filepath.Join(folder, "error.log")
	if err := errors.Join(os.Mkdir(folder, 0o700), os.WriteFile(configuration, fmt.Appendf(nil, nginxFrame, site), 0o600)); err != nil {
		return err
	}

	nginx := exec.Command(private.Find("nginx"), "-p", folder, "-c", configuration, "-e", log)
	nginx.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := nginx.Start(); err != nil {
		return err
	}
	r.undo = append(r.undo, func() error {
		_, _ = nginx.Process.Kill(), nginx.Wait()
		return nil
	})
	if !await(ctx, func() bool { _, err := r.browser().Get(ctx, "/readyz"); return err == nil }) {
		said, _ := os.ReadFile(log)
		return fmt.Errorf("nginx doesn't answer: %s", said)
	}
	return nil
}
