package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/url"
	"strings"

	"github.com/jackc/pgx/v5"
)

// engine is one way of taking an order through invoicing, stock and dispatch.
type engine struct {
	start func(context.Context, setup) (chain, error)
	// placers and window are the load under which it does best.
	placers, window int
}

const surtido = "surtido"

var engines = map[string]engine{
	surtido: {start: startSurtido, placers: 128, window: 1024},
	"river": {start: startRiver, placers: 16, window: 512},
	"dbos":  {start: startDBOS, placers: 16, window: 64},
}

// setup is what an engine gets for one run.
type setup struct {
	surtido string
	// databaseURL names the run's database.
	databaseURL, redisURL string
	// company puts Surtido's company in it.
	company func(*surtidoChain, context.Context) error
	// ready is to be called with an order's id once its last stage is known to have committed.
	ready func(id int64)
	// fail ends the run: a figure measured across errors and retries would mislead.
	fail func(error)
}

// chain is an engine that has started.
type chain interface {
	place(context.Context, order) error
	// verify checks that each of so many orders had each effect exactly once.
	verify(ctx context.Context, orders int64) error
	stop() error
}

// runOnce gives the engine a new database, so that no run inherits another's dead rows.
func runOnce(ctx context.Context, o options, e engine, m measure) (_ []figure, err error) {
	if m.large {
		return runLarge(ctx, o, m)
	}
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	name := "bench_" + strings.ToLower(rand.Text())
	database, err := o.database(name)
	if err != nil {
		return nil, err
	}
	if err := execute(ctx, o.databaseURL, "CREATE DATABASE "+name); err != nil {
		return nil, err
	}
	defer func() {
		err = errors.Join(err, execute(context.WithoutCancel(ctx), o.databaseURL, "DROP DATABASE "+name+" WITH (FORCE)"))
	}()

	load := newLoad(o)
	chain, err := e.start(ctx, setup{
		surtido: o.surtido, databaseURL: database, redisURL: o.redisURL,
		company: (*surtidoChain).createCompany, ready: load.ready, fail: fail,
	})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, chain.stop()) }()
	if err := execute(ctx, o.databaseURL, "CHECKPOINT"); err != nil {
		return nil, err
	}

	figures, err := m.run(ctx, &trial{load: load, engine: e, chain: chain})
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return figures, chain.verify(ctx, load.placed.Load())
}

// database is the URL of a database on the same server.
func (o options) database(name string) (string, error) {
	address, err := url.Parse(o.databaseURL)
	if err != nil {
		return "", err
	}
	address.Path = "/" + name
	return address.String(), nil
}

func execute(ctx context.Context, databaseURL, statement string) error {
	conn, err := pgx.Connect(ctx, databaseURL)
	if err != nil {
		return err
	}
	_, err = conn.Exec(ctx, statement)
	return errors.Join(err, conn.Close(ctx))
}
