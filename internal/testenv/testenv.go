// Package testenv gives tests a real PostgreSQL and Redis, with no set-up. A package
// that uses it declares:
//
//	func TestMain(m *testing.M) { testenv.Main(m) }
package testenv

import (
	"context"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"surtido/internal/private"
)

// Test servers need to survive a killed process, but not a power cut.
var postgresSettings = []string{"fsync=off", "full_page_writes=off", "max_connections=1000", "shared_buffers=128MB"}

// shared is this process's share in the checkout's servers, taken on first use.
var shared struct {
	sync.Mutex
	mainRuns bool
	servers  *private.Servers
}

// Main runs a package's tests, leaves the shared servers, and fails if a goroutine outlives
// the tests. The options can excuse goroutines that a library never ends.
func Main(m *testing.M, options ...goleak.Option) {
	shared.mainRuns = true
	code := m.Run()
	if shared.servers != nil {
		if err := shared.servers.Close(); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	if code == 0 {
		// The servers live on while another package's tests use them.
		options = append(options, goleak.IgnoreAnyFunction("surtido/internal/private.reap"))
		if err := findLeaks(options); err != nil {
			fmt.Fprintln(os.Stderr, err)
			code = 1
		}
	}
	os.Exit(code)
}

// findLeaks waits longer than goleak does, for goroutines that are ending on a busy machine.
func findLeaks(options []goleak.Option) error {
	deadline := time.Now().Add(5 * time.Second)
	for {
		if err := goleak.Find(options...); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

// Redis is the URL of the Redis that all tests share. Installations keep their keys apart,
// so never flush it: a test that must do so takes OwnRedis.
func Redis(t testing.TB) string {
	t.Helper()
	return sharedServers(t).RedisURL
}

// OwnServers starts a PostgreSQL, not yet migrated, and a Redis for one test, which may
// kill or pause them. They are stopped and removed when it ends.
func OwnServers(t testing.TB) *private.Servers {
	t.Helper()
	return startOwn(t, "")
}

// OwnRedis is OwnServers with a fresh migrated Database on the shared PostgreSQL, which is
// much quicker for a test that harms only Redis.
func OwnRedis(t testing.TB) *private.Servers {
	t.Helper()
	return startOwn(t, Database(t))
}

func startOwn(t testing.TB, databaseURL string) *private.Servers {
	t.Helper()
	servers, err := private.Start(t.Context(), private.Options{
		Folder: t.TempDir(), DatabaseURL: databaseURL, PostgresSettings: postgresSettings, Logger: Logger(t),
	})
	check(t, err)
	t.Cleanup(func() { check(t, servers.Close()) })
	return servers
}

// Logger writes to the test's output, which is shown if it fails.
func Logger(t testing.TB) *slog.Logger {
	return slog.New(slog.NewTextHandler(t.Output(), nil))
}

// Eventually waits until the condition holds, and fails the test if it never does.
func Eventually(t testing.TB, what string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Root is the top folder of the checkout.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// checkoutFolder is a temporary folder that belongs to this user and checkout.
func checkoutFolder() string {
	hash := sha256.Sum256([]byte(Root()))
	return filepath.Join(os.TempDir(), fmt.Sprintf("surtido-test-%d-%x", os.Geteuid(), hash[:4]))
}

func sharedServers(t testing.TB) *private.Servers {
	t.Helper()
	shared.Lock()
	defer shared.Unlock()
	if !shared.mainRuns {
		t.Fatal("this package needs: func TestMain(m *testing.M) { testenv.Main(m) }")
	}
	if shared.servers == nil {
		ctx := context.Background()
		servers, err := private.Start(ctx, private.Options{Folder: checkoutFolder(), PostgresSettings: postgresSettings})
		check(t, err)
		shared.servers = servers
		check(t, dropAbandoned(ctx, servers.DatabaseURL))
	}
	return shared.servers
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
