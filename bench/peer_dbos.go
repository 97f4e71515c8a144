package main

import (
	"context"
	"strconv"
	"time"

	"github.com/dbos-inc/dbos-transact-golang/dbos"
)

// dbosChain runs a workflow whose steps commit with their checkpoints. The workflow starts
// after the order commits: that is DBOS's fastest way, though a crash between the two would
// strand the order.
type dbosChain struct {
	peer
	dbos     dbos.Context
	workflow func(dbos.Context, int64) (bool, error)
}

func startDBOS(ctx context.Context, s setup) (chain, error) {
	p, err := openPeer(ctx, s.databaseURL)
	if err != nil {
		return nil, err
	}
	c := &dbosChain{peer: p}
	if c.dbos, err = dbos.NewContext(ctx, dbos.Config{AppName: "bench", SystemDBPool: p.pool, Logger: errorLogger()}); err != nil {
		return nil, err
	}
	source, err := dbos.NewDataSource(c.dbos, p.pool)
	if err != nil {
		return nil, err
	}
	c.workflow = func(workflow dbos.Context, id int64) (bool, error) {
		for i, stage := range stages {
			_, err := dbos.RunAsTransaction(workflow, source, func(ctx context.Context, tx dbos.Tx) (bool, error) {
				_, err := tx.Exec(ctx, stage, id)
				return true, err
			}, dbos.WithStepName("stage"+strconv.Itoa(i)))
			if err != nil {
				s.fail(err)
				return false, err
			}
		}
		s.ready(id)
		return true, nil
	}
	dbos.RegisterWorkflow(c.dbos, c.workflow, dbos.WithWorkflowName("chain"))
	return c, dbos.Launch(c.dbos)
}

func (c *dbosChain) place(ctx context.Context, o order) error {
	if err := c.pool.SendBatch(ctx, placing(o)).Close(); err != nil {
		return err
	}
	_, err := dbos.RunWorkflow(c.dbos, c.workflow, o.ID, dbos.WithWorkflowID(strconv.FormatInt(o.ID, 10)))
	return err
}

// stop closes the pool too.
func (c *dbosChain) stop() error { return dbos.Shutdown(c.dbos, 10*time.Second) }
