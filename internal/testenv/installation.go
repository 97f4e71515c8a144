package testenv

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// Installation runs the real binary, one process a command, with the same settings for each.
// Its fields may be changed between commands.
type Installation struct {
	// DatabaseURL and RedisURL are empty for private servers under Data.
	DatabaseURL, RedisURL string
	Data                  string
	// Env holds more variables, as "NAME=value". They take precedence.
	Env []string
	// Binary and Account say what runs, and as whom if not as the tests' own user.
	Binary  string
	Account *syscall.Credential

	t testing.TB
}

// NewInstallation makes an empty installation on the shared servers.
func NewInstallation(t testing.TB) *Installation {
	t.Helper()
	i := NewPrivateInstallation(t)
	i.DatabaseURL, i.RedisURL = Database(t), Redis(t)
	return i
}

// NewPrivateInstallation makes an empty installation whose commands start their own servers.
// After a Kill, some command must end in good order, or those servers stay.
func NewPrivateInstallation(t testing.TB) *Installation {
	t.Helper()
	binary, err := build()
	check(t, err)
	return &Installation{Data: t.TempDir(), Binary: binary, t: t}
}

// Start starts a command and doesn't wait. The web role listens on a free port: see Process.Ready.
func (i *Installation) Start(args ...string) *Process {
	i.t.Helper()
	return i.start("", args)
}

// Run runs a command to its end.
func (i *Installation) Run(args ...string) Result {
	i.t.Helper()
	return i.Start(args...).Wait()
}

// RunWithInput is Run with something on standard input.
func (i *Installation) RunWithInput(input string, args ...string) Result {
	i.t.Helper()
	return i.start(input, args).Wait()
}

// Must runs a command that has to succeed, and returns its standard output.
func (i *Installation) Must(args ...string) string {
	i.t.Helper()
	result := i.Run(args...)
	if result.Code != 0 {
		i.t.Fatalf("%v ended with code %d", args, result.Code)
	}
	return result.Stdout
}

// File writes a file for a command to read, and returns its path.
func (i *Installation) File(name, content string) string {
	i.t.Helper()
	path := filepath.Join(i.t.TempDir(), name)
	check(i.t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func (i *Installation) start(input string, args []string) *Process {
	i.t.Helper()
	// The developer's own settings could point at real data.
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "SURTIDO_") })
	command := exec.Command(i.Binary, args...)
	command.Dir = "/"
	command.Env = slices.Concat(inherited, []string{
		"LC_ALL=C", "SURTIDO_ADDR=127.0.0.1:0", "SURTIDO_DATA=" + i.Data,
		"SURTIDO_DATABASE_URL=" + i.DatabaseURL, "SURTIDO_REDIS_URL=" + i.RedisURL,
	}, i.Env)
	command.Stdin = strings.NewReader(input)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Credential: i.Account}
	return startProcess(i.t, command)
}

// build makes bin/surtido as `make build` does, so Go links it once for all who need it.
var build = sync.OnceValues(func() (string, error) {
	dependOnSources()
	// Other packages' tests may be building it too.
	lock, err := os.Open(filepath.Join(Root(), "cmd"))
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}
	binary := filepath.Join(Root(), "bin", "surtido")
	if output, err := exec.Command("go", "-C", Root(), "build", "-o", binary, "./cmd/surtido").CombinedOutput(); err != nil {
		return "", fmt.Errorf("building the binary: %w\n%s", err, output)
	}
	return binary, nil
})

// dependOnSources reads the source folders, so that `go test` won't reuse a result from before one changed.
func dependOnSources() {
	for _, top := range []string{"cmd", "handlers", "internal", "migrations", "static", "store", "views", "web", "workers"} {
		_ = filepath.WalkDir(filepath.Join(Root(), top), func(string, fs.DirEntry, error) error { return nil })
	}
}
