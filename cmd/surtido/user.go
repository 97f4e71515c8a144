package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"surtido/store"
	"surtido/store/accounts"
	"surtido/store/model"
)

type userCommand struct {
	Add     userAddCommand     `cmd:"" help:"Create a user who can sign in."`
	Unblock userUnblockCommand `cmd:"" help:"Let a user whom security blocked sign in again."`
}

type userAddCommand struct {
	Login         string `required:"" help:"What they sign in with."`
	Name          string `required:"" help:"Their full name."`
	Role          string `required:"" help:"vendor, shopkeeper, viewer, warehouse, support, manager, security or admin."`
	Shop          string `placeholder:"CODE" help:"A shopkeeper's shop."`
	Country       string `placeholder:"CODE" help:"Limit them to one country."`
	PasswordStdin bool   `required:"" help:"Read the password from the first line of standard input."`
}

func (c *userAddCommand) Run(ctx context.Context, s *settings) error {
	password, err := readLine(ctx, os.Stdin)
	if err != nil {
		return fmt.Errorf("reading the password: %w", err)
	}
	return s.withStore(ctx, func(opened *store.Store) error {
		user, err := opened.Accounts.CreateUser(ctx, model.System, accounts.NewUser{
			Login: c.Login, Name: c.Name, Role: model.Role(c.Role), Country: c.Country, Shop: c.Shop, Password: password,
		})
		if err == nil {
			fmt.Printf("Created %s, with the role %s.\n", user.Login, user.Role)
		}
		return err
	})
}

// readLine returns the first line without its ending. Unlike a plain read, it gives way to Ctrl-C.
func readLine(ctx context.Context, input io.Reader) (string, error) {
	lines := bufio.NewScanner(input)
	scanned := make(chan bool, 1)
	go func() { scanned <- lines.Scan() }()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case found := <-scanned:
		if !found {
			return "", cmp.Or(lines.Err(), errors.New("standard input is empty"))
		}
		return lines.Text(), nil
	}
}
