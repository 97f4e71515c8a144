package private_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/redis/go-redis/v9"

	"surtido/internal/private"
	"surtido/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const elsewhere = "named by the operator"

func TestDataOutlivesTheServersInAnAwkwardFolder(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	must(t, os.Chmod(parent, 0o700))
	folder := filepath.Join(parent, `Año 1, "50%" + it's $HOME`, strings.Repeat("long", 40))

	first := start(t, private.Options{Folder: folder})
	query(t, first, "CREATE TABLE kept AS SELECT 'ñandú' AS word")
	settings := query(t, first, `SELECT concat_ws('|', current_setting('fsync'), current_setting('listen_addresses'),
		current_setting('server_encoding'), datcollate) FROM pg_database WHERE datname = current_database()`)
	if settings != "on||UTF8|C" {
		t.Errorf("fsync, addresses, encoding and collation are %q", settings)
	}
	for name, want := range map[string]string{"maxmemory-policy": "noeviction", "port": "0"} {
		if got := redisClient(t, first).ConfigGet(t.Context(), name).Val()[name]; got != want {
			t.Errorf("Redis has %s = %q, want %q", name, got, want)
		}
	}
	for _, path := range []string{parent, folder + "/postgres", folder + "/redis"} {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o700 {
			t.Errorf("%s is open to others: %v, %v", path, info, err)
		}
	}

	// A cleaner of temporary files takes the short path to the sockets away.
	must(t, os.RemoveAll(filepath.Dir(filepath.Dir(redisClient(t, first).Options().Addr))))
	testenv.Eventually(t, "Redis can be reached again", func() bool { return redisClient(t, first).Ping(t.Context()).Err() == nil })

	must(t, first.Close())
	wantStopped(t, first)
	if got := query(t, start(t, private.Options{Folder: folder}), "TABLE kept"); got != "ñandú" {
		t.Errorf("after a restart the table holds %q", got)
	}
}

func TestServersAreSharedAndTheLastOneOutStopsThem(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	all := make([]*private.Servers, 6)
	errs := make([]error, len(all))
	var group sync.WaitGroup
	for i := range all {
		group.Go(func() { all[i], errs[i] = private.Start(t.Context(), private.Options{Folder: folder}) })
	}
	group.Wait()
	must(t, errors.Join(errs...))
	postgres, redis := all[0].Postgres.PID(), all[0].Redis.PID()

	for _, early := range all[:2] {
		must(t, early.Close())
	}
	for _, late := range all[2:] {
		if postgres == 0 || late.Postgres.PID() != postgres || redis == 0 || late.Redis.PID() != redis {
			t.Error("the servers changed while they were needed")
		}
		query(t, late, "SELECT 'answers'")
	}
	for i := range all {
		group.Go(func() { errs[i] = all[i].Close() })
	}
	group.Wait()
	must(t, errors.Join(errs...))
	wantStopped(t, all[0])
}

func TestKilledServersComeBackWithTheirData(t *testing.T) {
	t.Parallel()
	servers := start(t, private.Options{Folder: t.TempDir()})
	query(t, servers, "CREATE TABLE kept AS SELECT 'committed' AS word")
	for _, server := range []*private.Server{servers.Postgres, servers.Redis} {
		old := server.PID()
		if old == 0 {
			t.Fatal("a server has no pid")
		}
		must(t, syscall.Kill(old, syscall.SIGKILL))
		testenv.Eventually(t, "it is started again", func() bool { pid := server.PID(); return pid != 0 && pid != old })

		revive, err := server.Kill(t.Context())
		must(t, err)
		if server.PID() != 0 {
			t.Error("it runs after Kill")
		}
		must(t, revive(t.Context()))
	}
	if got := query(t, servers, "TABLE kept"); got != "committed" {
		t.Errorf("after the crashes the table holds %q", got)
	}
	must(t, redisClient(t, servers).Ping(t.Context()).Err())

	must(t, syscall.Kill(servers.Postgres.PID(), syscall.SIGSTOP))
	must(t, servers.Close())
	wantStopped(t, servers)
}

func TestAnInterruptedFirstStartIsDoneAgain(t *testing.T) {
	t.Parallel()
	options := private.Options{Folder: t.TempDir(), RedisURL: elsewhere}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	ended := make(chan error, 1)
	go func() {
		servers, err := private.Start(ctx, options)
		if err == nil {
			err = servers.Close()
		}
		ended <- err
	}()
	testenv.Eventually(t, "initdb has begun", func() bool {
		begun, _ := filepath.Glob(filepath.Join(options.Folder, "postgres", "*", "PG_VERSION"))
		return len(begun) > 0
	})
	interrupt()
	if err := <-ended; err != nil && !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}

	servers := start(t, options)
	query(t, servers, "SELECT 'answers'")
	if servers.Redis != nil || servers.RedisURL != elsewhere {
		t.Error("a Redis was started though one was named")
	}
}

func TestANamedDatabaseNeedsOnlyAPrivateRedis(t *testing.T) {
	t.Parallel()
	servers := start(t, private.Options{Folder: t.TempDir(), DatabaseURL: elsewhere})
	must(t, redisClient(t, servers).Ping(t.Context()).Err())
	if servers.Postgres != nil || servers.DatabaseURL != elsewhere {
		t.Error("a PostgreSQL was started though one was named")
	}
}

func TestAClusterThatCannotStartIsExplainedAndKept(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ file, content, want string }{
		{"precious", "data", "not a database cluster"},
		{"PG_VERSION", "999\n", "PostgreSQL 999, which is not installed"},
	} {
		folder := t.TempDir()
		path := filepath.Join(folder, "postgres", "cluster", c.file)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(c.content), 0o600))
		_, err := private.Start(t.Context(), private.Options{Folder: folder})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("error = %v, want %q", err, c.want)
		}
		if kept, _ := os.ReadFile(path); string(kept) != c.content {
			t.Errorf("%s now holds %q", c.file, kept)
		}
	}

	_, err := private.Start(t.Context(), private.Options{Folder: t.TempDir(), PostgresSettings: []string{"work_mem=plenty"}})
	if err == nil || !strings.Contains(err.Error(), "plenty") {
		t.Errorf("the error doesn't quote the server's log: %v", err)
	}
}

func start(t *testing.T, options private.Options) *private.Servers {
	t.Helper()
	options.Logger = testenv.Logger(t)
	servers, err := private.Start(t.Context(), options)
	must(t, err)
	t.Cleanup(func() { must(t, servers.Close()) })
	return servers
}

func wantStopped(t *testing.T, servers *private.Servers) {
	t.Helper()
	if postgres, redis := servers.Postgres.PID(), servers.Redis.PID(); postgres != 0 || redis != 0 {
		t.Errorf("still running: PostgreSQL %d, Redis %d", postgres, redis)
	}
	if _, err := pgx.Connect(t.Context(), servers.DatabaseURL); err == nil {
		t.Error("PostgreSQL still answers")
	}
}

// query returns the statement's one value, if it has one.
func query(t *testing.T, servers *private.Servers, statement string) (value string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), servers.DatabaseURL)
	must(t, err)
	defer conn.Close(t.Context())
	if err := conn.QueryRow(t.Context(), statement).Scan(&value); !errors.Is(err, pgx.ErrNoRows) {
		must(t, err)
	}
	return value
}

func redisClient(t *testing.T, servers *private.Servers) *redis.Client {
	t.Helper()
	options, err := redis.ParseURL(servers.RedisURL)
	must(t, err)
	client := redis.NewClient(options)
	t.Cleanup(func() { _ = client.Close() })
	return client
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
