package main

import (
	"context"
	"fmt"

	"surtido/store"
	"surtido/store/model"
	"surtido/store/security"
)

type userUnblockCommand struct {
	Login string `required:"" help:"Whom to unblock."`
}

func (c *userUnblockCommand) Run(ctx context.Context, s *settings) error {
	return s.withStore(ctx, func(opened *store.Store) error {
		err := opened.Security.Unblock(ctx, model.System, security.Target{Login: c.Login})
		if err == nil {
			fmt.Printf("Unblocked %s.\n", c.Login)
		}
		return err
	})
}
