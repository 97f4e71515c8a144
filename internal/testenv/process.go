package testenv

import (
	"bytes"
	"errors"
	"os/exec"
	"regexp"
	"sync"
	"syscall"
	"testing"
)

// Process is a command of an Installation that has started.
type Process struct {
	t              testing.TB
	command        *exec.Cmd
	stdout, stderr output
	exited         chan struct{}
}

// Result is how a command ended. Code is -1 if a signal killed it.
type Result struct {
	Code           int
	Stdout, Stderr string
}

func startProcess(t testing.TB, command *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, command: command, exited: make(chan struct{})}
	command.Stdout, command.Stderr = &p.stdout, &p.stderr
	check(t, command.Start())
	go func() {
		_ = command.Wait() // The exit code is in ProcessState.
		close(p.exited)
	}()
	t.Cleanup(func() {
		defer func() {
			_ = command.Process.Kill()
			if t.Failed() {
				t.Logf("%v wrote:\n%s%s", command.Args[1:], p.Stdout(), p.Stderr())
			}
		}()
		p.Stop()
	})
	return p
}

// Stdout is what the process has written there so far.
func (p *Process) Stdout() string { return p.stdout.String() }

// Stderr is what the process has logged so far.
func (p *Process) Stderr() string { return p.stderr.String() }

var readyLine = regexp.MustCompile(`msg=ready roles=\S+(?: url=(\S+))?\n`)

// Ready waits until `serve` or `demo` has started its roles. It returns the web role's URL, if it has that role.
func (p *Process) Ready() string {
	p.t.Helper()
	var match []string
	Eventually(p.t, "the process is ready", func() bool {
		if p.hasExited() {
			p.t.Fatalf("the process ended with code %d", p.command.ProcessState.ExitCode())
		}
		match = readyLine.FindStringSubmatch(p.Stderr())
		return match != nil
	})
	return match[1]
}

// Signal signals the process's whole group, as a terminal does for Ctrl-C.
func (p *Process) Signal(signal syscall.Signal) {
	p.t.Helper()
	if p.hasExited() {
		return
	}
	if err := syscall.Kill(-p.command.Process.Pid, signal); !errors.Is(err, syscall.ESRCH) {
		check(p.t, err)
	}
}

// Wait waits for the process to end.
func (p *Process) Wait() Result {
	p.t.Helper()
	Eventually(p.t, "the process ends", p.hasExited)
	return Result{Code: p.command.ProcessState.ExitCode(), Stdout: p.Stdout(), Stderr: p.Stderr()}
}

// Stop asks the process to stop, even if it is paused, and waits. The end of the test does so too.
func (p *Process) Stop() Result {
	p.t.Helper()
	p.Signal(syscall.SIGCONT)
	p.Signal(syscall.SIGTERM)
	return p.Wait()
}

// Kill ends the process as kill -9 does, and waits.
func (p *Process) Kill() {
	p.t.Helper()
	p.Signal(syscall.SIGKILL)
	p.Wait()
}

func (p *Process) hasExited() bool {
	select {
	case <-p.exited:
		return true
	default:
		return false
	}
}

// output can be read while it is being written.
type output struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (o *output) Write(data []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.Write(data)
}

func (o *output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.buffer.String()
}
