package main

import (
	"context"
	"fmt"

	"surtido/store"
)

type rebuildCommand struct{}

func (rebuildCommand) Run(ctx context.Context, s *settings) error {
	return s.withStore(ctx, func(opened *store.Store) error {
		results, err := opened.Integrity.Rebuild(ctx)
		if err != nil {
			return err
		}
		for _, result := range results {
			fmt.Printf("Rebuilt %s; rows that differed from history: %d\n", result.Projection, result.Mended)
		}
		return nil
	})
}
