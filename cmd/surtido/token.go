package main

import (
	"context"
	"fmt"

	"surtido/store"
	"surtido/store/model"
)

type tokenCommand struct {
	Create tokenCreateCommand `cmd:"" help:"Print a new API token."`
}

type tokenCreateCommand struct {
	User  string `required:"" placeholder:"LOGIN" help:"Whose permissions it has. Not a vendor or a shopkeeper."`
	Label string `help:"What it is for."`
}

func (c *tokenCreateCommand) Run(ctx context.Context, s *settings) error {
	return s.withStore(ctx, func(opened *store.Store) error {
		token, err := opened.Accounts.CreateToken(ctx, model.System, c.User, c.Label)
		if err != nil {
			return err
		}
		_, err = fmt.Println(token)
		return err
	})
}
