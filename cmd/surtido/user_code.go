package main

import (
	"context"
	"fmt"

	"surtido/store"
	"surtido/store/model"
)

type userCodeCommand struct {
	Logins []string `arg:"" name:"login" help:"Whom they are for. Each line of output is a code, a tab and its login."`
}

func (c *userCodeCommand) Run(ctx context.Context, s *settings) error {
	return s.withStore(ctx, func(opened *store.Store) error {
		codes, err := opened.Accounts.IssueCodes(ctx, model.System, c.Logins)
		for i := 0; i < len(codes) && err == nil; i++ {
			_, err = fmt.Printf("%s\t%s\n", codes[i].Text, codes[i].Login)
		}
		return err
	})
}

type userResetFactorCommand struct {
	Login string `arg:"" help:"Who has lost them. They set up others when they next sign in."`
}

func (c *userResetFactorCommand) Run(ctx context.Context, s *settings) error {
	return s.withStore(ctx, func(opened *store.Store) error {
		return opened.Accounts.ResetSecondFactor(ctx, model.System, c.Login)
	})
}
