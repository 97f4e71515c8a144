package main

import (
	"context"
	"fmt"

	"surtido/migrations"
	"surtido/store"
)

type migrateCommand struct {
	AppRole string `placeholder:"ROLE" help:"Also give this PostgreSQL role all that the other commands need, and no means to alter history."`
}

func (c *migrateCommand) Run(ctx context.Context, s *settings) error {
	return s.withInstallation(ctx, needs{purpose: store.ForEither}, func(i installation) error {
		if c.AppRole != "" {
			if err := migrations.Grant(ctx, i.databaseURL, c.AppRole); err != nil {
				return err
			}
		}
		fmt.Println("The database is up to date.")
		return nil
	})
}
