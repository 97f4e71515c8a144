// Package migrations holds the database schema and brings a database up to it.
//
// The previous release runs on while a migration is applied, so migrations add before they remove: see docs/operations.md.
package migrations

import (
	"context"
	"embed"
	"fmt"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"

	"surtido/internal/primary"
)

// Files are the migrations, in goose's format.
//
//go:embed *.sql
var Files embed.FS

// Up applies the migrations that the database lacks. Any number of processes may call it
// at once: one migrates and the others wait. With nothing to do it takes no lock.
func Up(ctx context.Context, databaseURL string) error {
	config, err := primary.Config(databaseURL)
	if err != nil {
		return err
	}
	if err := up(ctx, config.ConnConfig); err != nil {
		return fmt.Errorf("migrating the database: %w", err)
	}
	return nil
}

func up(ctx context.Context, config *pgx.ConnConfig) error {
	db := stdlib.OpenDB(*config)
	defer db.Close()
	const everySecond, forAnHour = 1, 3600
	locker, err := lock.NewPostgresSessionLocker(lock.WithLockTimeout(everySecond, forAnHour))
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectPostgres, db, Files, goose.WithSessionLocker(locker))
	if err != nil {
		return err
	}
	_, err = provider.Up(ctx)
	return err
}
