package main

import (
	"context"
	"fmt"
	"time"

	"surtido/internal/backup"
	"surtido/internal/private"
	"surtido/migrations"
)

type backupCommand struct {
	File string `arg:"" help:"Where to save it. An earlier backup there is replaced once the new one is whole."`
}

// Run doesn't migrate, so that a new release can save the database before it upgrades it.
func (c *backupCommand) Run(ctx context.Context, s *settings) error {
	return s.withServers(ctx, needs{}, func(servers *private.Servers) error {
		rows, err := backup.Save(ctx, servers.DatabaseURL, c.File)
		if err == nil {
			fmt.Printf("Saved %d rows to %s.\n", rows, c.File)
		}
		return err
	})
}

type restoreCommand struct {
	File string `arg:"" help:"What backup wrote."`
}

func (c *restoreCommand) Run(ctx context.Context, s *settings) error {
	file, err := backup.Open(ctx, c.File)
	if err != nil {
		return err
	}
	defer file.Close()
	return s.withServers(ctx, needs{}, func(servers *private.Servers) error {
		rows, err := file.Restore(ctx, servers.DatabaseURL)
		if err != nil {
			return err
		}
		fmt.Printf("Restored %d rows, as they were at %s.\n", rows, file.TakenAt.UTC().Format(time.RFC3339))
		return migrations.Up(ctx, servers.DatabaseURL)
	})
}
