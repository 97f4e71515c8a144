package main

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

type stageJob struct {
	Order int64 `json:"order"`
	Stage int   `json:"stage"`
}

func (stageJob) Kind() string { return "stage" }

// riverChain inserts each stage's job in the transaction of the step before.
type riverChain struct {
	peer
	client *river.Client[pgx.Tx]
}

func startRiver(ctx context.Context, s setup) (chain, error) {
	p, err := openPeer(ctx, s.databaseURL)
	if err != nil {
		return nil, err
	}
	driver := riverpgxv5.New(p.pool)
	migrator, err := rivermigrate.New(driver, &rivermigrate.Config{Logger: errorLogger()})
	if err != nil {
		return nil, err
	}
	if _, err := migrator.Migrate(ctx, rivermigrate.DirectionUp, nil); err != nil {
		return nil, err
	}

	c := &riverChain{peer: p}
	workers := river.NewWorkers()
	river.AddWorker(workers, river.WorkFunc(func(ctx context.Context, job *river.Job[stageJob]) error {
		err := c.work(ctx, job.Args)
		if err != nil {
			s.fail(err)
		} else if job.Args.Stage == len(stages)-1 {
			s.ready(job.Args.Order)
		}
		return err
	}))
	c.client, err = river.NewClient(driver, &river.Config{
		Queues:  map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: 100}},
		Workers: workers,
		Logger:  errorLogger(),
		// The defaults, 100 ms and 1 s, would make River far slower than it can be.
		FetchCooldown:     time.Millisecond,
		FetchPollInterval: 20 * time.Millisecond,
	})
	if err != nil {
		return nil, err
	}
	return c, c.client.Start(ctx)
}

func (c *riverChain) place(ctx context.Context, o order) error {
	return c.commitWithJob(ctx, placing(o), stageJob{Order: o.ID})
}

func (c *riverChain) work(ctx context.Context, job stageJob) error {
	if job.Stage == len(stages)-1 {
		_, err := c.pool.Exec(ctx, stages[job.Stage], job.Order)
		return err
	}
	batch := &pgx.Batch{}
	batch.Queue(stages[job.Stage], job.Order)
	return c.commitWithJob(ctx, batch, stageJob{Order: job.Order, Stage: job.Stage + 1})
}

func (c *riverChain) commitWithJob(ctx context.Context, batch *pgx.Batch, next stageJob) error {
	return pgx.BeginFunc(ctx, c.pool, func(tx pgx.Tx) error {
		if err := tx.SendBatch(ctx, batch).Close(); err != nil {
			return err
		}
		_, err := c.client.InsertTx(ctx, tx, next, nil)
		return err
	})
}

func (c *riverChain) stop() error {
	defer c.pool.Close()
	return c.client.Stop(context.Background())
}
