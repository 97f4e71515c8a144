// Package migrations holds the database schema and brings a database up to it.
//
// The previous release runs on while a migration is applied, so migrations add before they remove: see docs/operations.md.
package migrations

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"surtido/internal/primary"
)

// Files are the migrations, in goose's format.
//
//go:embed *.sql
var Files embed.FS

// Latest is the version of the schema that this code was written for.
func Latest() int64 {
	names, _ := fs.Glob(Files, "*.sql")
	version, _ := goose.NumericComponent(names[len(names)-1]) // goose refuses a name without a number.
	return version
}

// Up applies the migrations that the database lacks, and refuses a later schema that this code can't use. Any number
// of processes may call it at once: one migrates and the others wait. With nothing to do it takes no lock.
func Up(ctx context.Context, databaseURL string) error {
	return withDatabase(databaseURL, func(db *sql.DB) error {
		if err := upTo(ctx, db, Latest()); err != nil {
			return err
		}
		if err := checkCompatible(ctx, db); err != nil {
			return err
		}
		// A database that was copied to another cluster with pg_dump is ahead of that cluster's transactions.
		_, err := db.ExecContext(ctx, `DO $$ BEGIN
			IF (SELECT max(xid) FROM order_events) >= feed_position(pg_snapshot_xmax(pg_current_snapshot())) THEN CALL advance_feed(); END IF;
		END $$`)
		return explain(err)
	})
}

// UpTo stops at the schema of an earlier release.
func UpTo(ctx context.Context, databaseURL string, version int64) error {
	return withDatabase(databaseURL, func(db *sql.DB) error { return upTo(ctx, db, version) })
}

func withDatabase(databaseURL string, work func(*sql.DB) error) error {
	config, err := primary.Config(databaseURL)
	if err != nil {
		return err
	}
	db := stdlib.OpenDB(*config.ConnConfig)
	defer db.Close()
	return work(db)
}

func upTo(ctx context.Context, db *sql.DB, version int64) error {
	const everySecond, forAnHour = 1, 3600
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(everySecond, forAnHour))
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, Files, goose.WithSessionLocker(locker))
	if err != nil {
		return err
	}
	_, err = provider.UpTo(ctx, version)
	return explain(err)
}

func checkCompatible(ctx context.Context, db *sql.DB) error {
	var oldest int64
	if err := db.QueryRowContext(ctx, `SELECT oldest_code FROM schema_compatibility`).Scan(&oldest); err != nil {
		return explain(err)
	}
	if oldest > Latest() {
		return fmt.Errorf("a later Surtido has changed this database: it needs one that knows schema %d, and this one knows %d", oldest, Latest())
	}
	return nil
}

func explain(err error) error {
	const insufficientPrivilege = "42501"
	if err == nil {
		return nil
	}
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == insufficientPrivilege {
		return fmt.Errorf("this database role can't migrate: run `surtido migrate --app-role ROLE` as the owner of the tables: %w", err)
	}
	return fmt.Errorf("migrating the database: %w", err)
}
