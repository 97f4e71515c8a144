package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"surtido/store"
	"surtido/store/accounts"
	"surtido/store/model"
)

type userCommand struct {
	Add               userAddCommand         `cmd:"" help:"Create a user who can sign in."`
	Unblock           userUnblockCommand     `cmd:"" help:"Let a user whom security blocked sign in again."`
	Password          userPasswordCommand    `cmd:"" help:"Set a user's password, and end their sessions and tokens."`
	Code              userCodeCommand        `cmd:"" help:"Print one-time codes, with which users choose a password and enrol a phone."`
	ResetSecondFactor userResetFactorCommand `cmd:"" help:"Forget a user's authenticator app and recovery codes."`
}

// credentials keep the password off the command line, which other users of the machine can read.
type credentials struct {
	Login         string `required:"" help:"What they sign in with."`
	PasswordStdin bool   `required:"" help:"Read the password from the first line of standard input."`
}

type userAddCommand struct {
	Credentials credentials `embed:""`
	Name        string      `required:"" help:"Their full name."`
	Role        string      `required:"" help:"vendor, shopkeeper, viewer, warehouse, support, manager, security or admin."`
	Shop        string      `placeholder:"CODE" help:"A shopkeeper's shop."`
	Country     string      `placeholder:"CODE" help:"Limit them to one country."`
}

func (c *userAddCommand) Run(ctx context.Context, s *settings) error {
	password, err := readPassword(ctx)
	if err != nil {
		return err
	}
	return s.withStore(ctx, func(opened *store.Store) error {
		user, err := opened.Accounts.CreateUser(ctx, model.System, accounts.NewUser{
			Login: c.Credentials.Login, Name: c.Name, Role: model.Role(c.Role), Country: c.Country, Shop: c.Shop, Password: password,
		})
		if err == nil {
			fmt.Printf("Created %s, with the role %s.\n", user.Login, user.Role)
		}
		return err
	})
}

type userPasswordCommand struct {
	Credentials credentials `embed:""`
}

func (c *userPasswordCommand) Run(ctx context.Context, s *settings) error {
	password, err := readPassword(ctx)
	if err != nil {
		return err
	}
	// With the bus, the user's open pages close at once.
	return s.withInstallation(ctx, needs{purpose: store.ForEither, bus: true}, func(i installation) error {
		err := i.store.Accounts.SetPassword(ctx, model.System, c.Credentials.Login, password)
		if err == nil {
			fmt.Printf("Set the password of %s.\n", c.Credentials.Login)
		}
		return err
	})
}

// readPassword returns the first line without its ending. Unlike a plain read, it gives way to Ctrl-C.
func readPassword(ctx context.Context) (string, error) {
	lines := bufio.NewScanner(os.Stdin)
	scanned := make(chan bool, 1)
	go func() { scanned <- lines.Scan() }()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case found := <-scanned:
		if !found {
			return "", cmp.Or(lines.Err(), errors.New("no password was given: standard input is empty"))
		}
		return lines.Text(), nil
	}
}
