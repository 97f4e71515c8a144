package testenv

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/jackc/pgx/v5"

	"surtido/migrations"
)

// Database is the URL of a fresh, migrated database, dropped when the test ends.
func Database(t testing.TB) string {
	t.Helper()
	sharedServers(t)
	name, err := template()
	check(t, err)
	return clone(t, name)
}

// EmptyDatabase is like Database, with no migration applied.
func EmptyDatabase(t testing.TB) string {
	t.Helper()
	return clone(t, "template0")
}

func clone(t testing.TB, template string) string {
	t.Helper()
	server := sharedServers(t).DatabaseURL
	name := newName()
	check(t, execute(server, "CREATE DATABASE "+name+" TEMPLATE "+template))
	t.Cleanup(func() { check(t, execute(server, "DROP DATABASE "+name+" WITH (FORCE)")) })
	return withDatabase(server, name)
}

// newName includes our pid, by which dropAbandoned knows whether the database is in use.
func newName() string {
	return fmt.Sprintf("test_%d_%s", os.Getpid(), strings.ToLower(rand.Text()[:10]))
}

// template names the migrated database that tests copy, and makes it if these migrations
// have none yet. It gets its name only once it is whole.
var template = sync.OnceValues(func() (string, error) {
	ctx, server, name := context.Background(), shared.servers.DatabaseURL, templateName()
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	if _, err := conn.Exec(ctx, "SELECT pg_advisory_lock(hashtext($1))", name); err != nil {
		return "", err
	}
	var exists bool
	err = conn.QueryRow(ctx, "SELECT EXISTS (SELECT FROM pg_database WHERE datname = $1)", name).Scan(&exists)
	if exists || err != nil {
		return name, err
	}
	draft := newName()
	if _, err := conn.Exec(ctx, "CREATE DATABASE "+draft); err != nil {
		return "", err
	}
	if err := migrations.Up(ctx, withDatabase(server, draft)); err != nil {
		return "", err
	}
	_, err = conn.Exec(ctx, "ALTER DATABASE "+draft+" RENAME TO "+name)
	return name, err
})

func templateName() string {
	hash := sha256.New()
	names, _ := fs.Glob(migrations.Files, "*.sql")
	for _, name := range names {
		content, _ := migrations.Files.ReadFile(name)
		_, _ = fmt.Fprintf(hash, "%s %d %s", name, len(content), content)
	}
	return fmt.Sprintf("migrated_%x", hash.Sum(nil)[:8])
}

// dropAbandoned drops the databases of test processes that crashed, and the templates of other migrations.
func dropAbandoned(ctx context.Context, server string) error {
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	rows, _ := conn.Query(ctx, "SELECT datname FROM pg_database WHERE datname ~ '^(test|migrated)_' AND datname <> $1", templateName())
	names, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return err
	}
	for _, name := range names {
		var pid int
		if _, err := fmt.Sscanf(name, "test_%d_", &pid); err == nil && syscall.Kill(pid, 0) == nil {
			continue
		}
		if _, err := conn.Exec(ctx, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)"); err != nil {
			return err
		}
	}
	return nil
}

func execute(server, statement string) error {
	ctx := context.Background()
	conn, err := pgx.Connect(ctx, server)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}

func withDatabase(server, name string) string {
	parsed, _ := url.Parse(server)
	parsed.Path = "/" + name
	return parsed.String()
}
