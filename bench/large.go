package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"time"
)

// leastStored is the smallest history that has every kind of order.
const leastStored = 20_000

// runLarge runs a measure on the large company, which it makes unless the server has it already.
// `verify` takes too long there to follow every run, so it is one of the commands that are timed last.
func runLarge(ctx context.Context, o options, m measure) (_ []figure, err error) {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	name := fmt.Sprint("large_", o.stored)
	load := newLoad(o)
	s := setup{surtido: o.surtido, redisURL: o.redisURL, ready: load.ready, fail: fail}
	if s.databaseURL, err = o.database(name); err != nil {
		return nil, err
	}
	s.company = func(c *surtidoChain, ctx context.Context) error { return c.findLargeCompany(ctx, o, name) }
	chain, err := startSurtido(ctx, s)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, chain.stop()) }()
	t := &trial{load: load, engine: engines[surtido], chain: chain}
	if err := t.surtido().settle(ctx); err != nil {
		return nil, err
	}
	// An order's id is its idempotency key, which no earlier run may have used.
	load.drawn.Store(time.Now().UnixMicro())

	figures, err := m.run(ctx, t)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	return figures, nil
}

// findLargeCompany makes the company under another name first, so that one half made is never taken for whole.
func (c *surtidoChain) findLargeCompany(ctx context.Context, o options, name string) (err error) {
	draft := &surtidoChain{setup: c.setup, alerts: c.alerts}
	draft.databaseURL = o.databaseURL
	var exists bool
	if err := draft.queryRow(ctx, `SELECT EXISTS (SELECT FROM pg_database WHERE datname = '`+name+`')`, &exists); err != nil || exists {
		return err
	}
	fmt.Fprintf(os.Stderr, "making a company with %d orders\n", o.stored)
	if draft.databaseURL, err = o.database(name + "_draft"); err != nil {
		return err
	}
	if err := errors.Join(
		execute(ctx, o.databaseURL, "DROP DATABASE IF EXISTS "+name+"_draft WITH (FORCE)"),
		execute(ctx, o.databaseURL, "CREATE DATABASE "+name+"_draft"),
	); err != nil {
		return err
	}
	if err := draft.importFiles(ctx, largeCatalogue...); err != nil {
		return err
	}
	if err := writeHistory(ctx, draft.databaseURL, o.stored); err != nil {
		return err
	}
	return execute(ctx, o.databaseURL, "ALTER DATABASE "+name+"_draft RENAME TO "+name)
}

// settle waits until the reports have caught up with history, which a company that grew day by day never has to do.
func (c *surtidoChain) settle(ctx context.Context) error {
	for {
		var behind bool
		if err := c.queryRow(ctx, `SELECT EXISTS (
			SELECT FROM rollup_position p, LATERAL (
				SELECT FROM order_events e WHERE (e.xid, e.id) > (p.xid, p.event_id) ORDER BY e.xid, e.id OFFSET 2000 LIMIT 1) waiting)`, &behind); err != nil {
			return err
		}
		if !behind {
			return execute(ctx, c.databaseURL, "CHECKPOINT")
		}
		if err := sleep(ctx, time.Second); err != nil {
			return err
		}
	}
}

func throughputStored(ctx context.Context, t *trial) ([]figure, error) {
	perSecond, err := t.saturate(ctx)
	return []figure{{fmt.Sprintf("Orders/s with %d stored", t.stored), perSecond}}, err
}
