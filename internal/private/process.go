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
	// peer, if set, is another folder that it must reach.
	peer string
	// account is who it runs as, or nil for this process's own user.
	account *syscall.Credential
	args    []string
}

// process is a command that has started.
type process struct {
	log    string
	exited <-chan error
}

// The descriptors that a program inherits, after the alive lock's.
const homeDescriptor, peerDescriptor = 4, 5

func (c command) homePath() string { return c.inherited(c.home, homeDescriptor) }

// inherited is how the program can name a folder that it was handed. On Linux that is through the
// descriptor, so a server that root runs under another account needs no right to
// pass through the folders above, such as /root.
func (c command) inherited(folder string, descriptor int) string {
	if c.account != nil && runtime.GOOS == "linux" {
		return "/proc/self/fd/" + strconv.Itoa(descriptor)
	}
	return folder
}

// serverEnvironment lets none of our secrets, and no PG variable of the user's, reach a server.
func serverEnvironment() []string {
	return []string{"LC_ALL=C", "PATH=" + os.Getenv("PATH"), "LD_LIBRARY_PATH=" + os.Getenv("LD_LIBRARY_PATH")}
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
	child.Env = serverEnvironment()
	child.Stdout, child.Stderr = log, log
	child.ExtraFiles = []*os.File{alive.file, home}
	if c.peer != "" {
		peer, err := os.Open(c.peer)
		if err != nil {
			return nil, err
		}
		defer peer.Close()
		child.ExtraFiles = append(child.ExtraFiles, peer)
	}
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
