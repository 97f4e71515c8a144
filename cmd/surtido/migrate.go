package main

import (
	"context"
	"fmt"

	"surtido/store"
)

type migrateCommand struct{}

func (migrateCommand) Run(ctx context.Context, s *settings) error {
	return s.withStore(ctx, func(*store.Store) error {
		fmt.Println("The database is up to date.")
		return nil
	})
}
