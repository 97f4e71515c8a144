package drill

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"
)

var (
	stages = []string{"invoicing", "stock", "dispatch"}
	roles  = slices.Concat([]string{"web", "security", "outbound", "relay", "jobs"}, stages, []string{"monitor"})
)

// process is one role's `surtido serve`.
type process struct {
	*os.Process
	flags  []string
	exited chan struct{}
	// failure is why it exited, if not in good order.
	failure error
	// address and metrics say where it serves pages and metrics, if it does.
	address, metrics string
}

func (r *rig) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, r.options.Binary, args...)
	// None of the user's own settings: they could name real data or a real partner.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "SURTIDO_") })
	command.Env = append(command.Env,
		"SURTIDO_DATABASE_URL="+r.databaseURL, "SURTIDO_REDIS_URL="+r.servers.RedisURL, "SURTIDO_WEBHOOK_SECRET="+r.outside.Secret)
	for _, system := range []string{"INVOICING", "STOCK", "DISPATCH", "LOGISTICS", "ALERT"} {
		command.Env = append(command.Env, "SURTIDO_"+system+"_URL="+r.outside.URL)
	}
	switch r.layout {
	case doubled:
		command.Env = append(command.Env, "SURTIDO_TRUSTED_PROXIES=127.0.0.1", "SURTIDO_STAGE_DEADLINE="+doubledDeadline.String())
	case metered:
		command.Env = append(command.Env, "SURTIDO_METRICS_ADDR=127.0.0.1:0")
	}
	// Ctrl-C is for the drill, which then ends its processes itself.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return command
}

// surtido runs a command to its end, and returns its standard output.
func (r *rig) surtido(ctx context.Context, args ...string) (string, error) {
	output, err := r.command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("surtido %s: %w: %s", args[0], err, strings.TrimSpace(string(exit.Stderr)))
	}
	return strings.TrimSpace(string(output)), err
}

// verify returns what is broken, if anything. The error is for a check that couldn't be made.
func (r *rig) verify(ctx context.Context) (broken string, err error) {
	output, err := r.surtido(ctx, "verify")
	for line := range strings.Lines(output) {
		if invariant, found := strings.CutPrefix(line, "BROKEN"); found {
			broken += strings.TrimSuffix(strings.TrimSpace(invariant), ", such as") + ". "
		}
	}
	if broken != "" {
		return strings.TrimSpace(broken), nil
	}
	return "", err
}

// startRole returns once the new process is ready. Whichever had the name before is then stopped in good order.
func (r *rig) startRole(ctx context.Context, name string, flags ...string) error {
	role, _, _ := strings.Cut(name, "/")
	before, address := r.processes[name], "127.0.0.1:0"
	if before != nil && before.address != "" {
		address = before.address
	}
	command := r.command(context.WithoutCancel(ctx), slices.Concat([]string{"serve", "--roles", role, "--addr", address}, flags)...)
	log, err := command.StderrPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	started := &process{Process: command.Process, flags: flags, exited: make(chan struct{})}
	ready, lastLine := make(chan string, 1), ""
	go func() {
		defer close(started.exited)
		for lines := bufio.NewScanner(log); lines.Scan(); {
			lastLine = lines.Text()
			if _, url, serves := strings.Cut(lastLine, " metrics="); serves {
				started.metrics = url
			}
			if strings.Contains(lastLine, "msg=ready") {
				ready <- lastLine
				break
			}
		}
		_, _ = io.Copy(io.Discard, log)
		started.failure = command.Wait()
	}()

	select {
	case line := <-ready:
		_, started.address, _ = strings.Cut(line, "url=http://")
	case <-started.exited:
		return fmt.Errorf("the %s role didn't start: %s", name, lastLine)
	case <-ctx.Done():
		started.kill()
		return context.Cause(ctx)
	}
	if before != nil {
		before.stop()
	}
	r.processes[name] = started
	return nil
}

// restoreRoles leaves every role running, with the default settings.
func (r *rig) restoreRoles(ctx context.Context) error {
	for _, name := range r.namesOf(roles...) {
		if p := r.processes[name]; p != nil && p.Signal(syscall.SIGCONT) == nil && len(p.flags) == 0 {
			continue
		}
		if err := r.startRole(ctx, name); err != nil {
			return err
		}
	}
	return nil
}

// namesOf lists the processes of those roles.
func (r *rig) namesOf(roles ...string) (names []string) {
	for _, role := range roles {
		if names = append(names, role); r.layout == doubled {
			names = append(names, role+"/2")
		}
	}
	return names
}

func (r *rig) stopRoles() error {
	for _, p := range r.processes {
		p.kill()
	}
	return nil
}

// kill ignores errors, as stop does: the only one is that the process has ended already.
func (p *process) kill() {
	_ = p.Kill()
	<-p.exited
}

func (p *process) stop() {
	_ = p.Signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(patience):
		p.kill()
	}
}
