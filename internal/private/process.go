package private

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

const logFile = "server.log"

// command is a program to run on behalf of a server.
type command struct {
	// folder holds the server's locks and log.
	folder string
	// home is the program's working directory.
	home string
	// account is who it runs as, or nil for this process's own user.
	account *syscall.Credential
	args    []string
}

// process is a command that has started.
type process struct {
	log    string
	exited <-chan error
}

// homePath is how the program can name its working directory. On Linux that is through an
// inherited descriptor, so a server that root runs under another account needs no right to
// pass through the folders above, such as /root.
func (c command) homePath() string {
	if c.account != nil && runtime.GOOS == "linux" {
		return "/proc/self/fd/4"
	}
	return c.home
}

// start runs the command in a session of its own, out of reach of a terminal's Ctrl-C, and
// hands it the alive lock. The program writes its own pid there, so that no moment exists
// at which killing us would leave a server that nobody can find.
func (c command) start(ctx context.Context) (*process, error) {
	alive, err := acquire(ctx, filepath.Join(c.folder, aliveLock), syscall.LOCK_EX)
	if err != nil {
		return nil, err
	}
	defer alive.file.Close()
	if err := alive.file.Truncate(0); err != nil {
		return nil, err
	}
	home, err := os.Open(c.home)
	if err != nil {
		return nil, err
	}
	defer home.Close()
	log, err := openLog(filepath.Join(c.folder, logFile))
	if err != nil {
		return nil, err
	}
	defer log.Close()

	const script = `echo $$ >&3 && cd -P "$0" && exec "$@"`
	child := exec.Command("/bin/sh", append([]string{"-c", script, c.homePath()}, c.args...)...)
	child.Dir = "/"
	// None of our secrets, and no PG variable of the user's, reaches the server.
	child.Env = []string{"LC_ALL=C", "PATH=" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")}
	child.Stdout, child.Stderr = log, log
	child.ExtraFiles = []*os.File{alive.file, home}
	child.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Credential: c.account}
	if err := child.Start(); err != nil {
		return nil, err
	}
	exited := make(chan error, 1)
	go reap(child, exited)
	return &process{log: log.Name(), exited: exited}, nil
}

// reap lasts as long as the server, which is beyond Close if another process still needs it.
func reap(child *exec.Cmd, exited chan<- error) { exited <- child.Wait() }

// openLog keeps the log of the run before, which says why that one ended.
func openLog(path string) (*os.File, error) {
	if err := os.Rename(path, path+".1"); err != nil && !errors.Is(err, os.ErrNotExist) {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
}

// explain adds the process's last words to an error.
func (p *process) explain(err error) error {
	const tail = 2000
	log, _ := os.ReadFile(p.log)
	return fmt.Errorf("%w\n%s ends:\n%s", err, p.log, strings.TrimSpace(string(log[max(0, len(log)-tail):])))
}

// readPID reads the number on a file's first line, or 0.
func readPID(path string) int {
	content, _ := os.ReadFile(path)
	line, _, _ := strings.Cut(string(content), "\n")
	pid, _ := strconv.Atoi(line)
	return pid
}
