package store

import (
	"context"
	"errors"

	"surtido/store/internal/db"
)

// Purpose is the kind of data that a command expects. The first command to open a database decides its kind.
type Purpose int

// The purposes.
const (
	ForRealData Purpose = iota
	ForDemo
	ForEither // A new database becomes a real one.
)

// Open's refusals. The demo lets anyone sign in, so it and real data must never meet.
var (
	ErrDemoDatabase = errors.New("this database holds the demo's sample company: give real data a data folder or database of its own")
	ErrRealDatabase = errors.New("this database holds real data, and the demo lets anyone sign in: give the demo a data folder of its own")
)

// Installation identifies a database.
type Installation struct {
	ID   string
	Demo bool
}

func claimInstallation(ctx context.Context, d *db.DB, purpose Purpose) (Installation, error) {
	if _, err := db.Exec(ctx, d, `INSERT INTO installation (demo) VALUES ($1) ON CONFLICT DO NOTHING`, purpose == ForDemo); err != nil {
		return Installation{}, err
	}
	installation, _, err := db.First[Installation](ctx, d, `SELECT id::text, demo FROM installation`)
	switch {
	case err != nil:
		return Installation{}, err
	case purpose == ForRealData && installation.Demo:
		return Installation{}, ErrDemoDatabase
	case purpose == ForDemo && !installation.Demo:
		return Installation{}, ErrRealDatabase
	}
	return installation, nil
}
