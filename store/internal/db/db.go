// Package db holds the connection pools and the pipelined transaction that every store package uses.
package db

import (
	"context"
	"maps"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"surtido/internal/primary"
	"surtido/store/model"
)

// Bus hears of commits. It must not block, and may lose anything: PostgreSQL has the truth.
type Bus interface {
	Ring(work model.Work)
	Publish(topics ...string)
	Revoke(sessionIDs ...int64)
	Stream(events ...model.Event)
}

// DB is one lane to PostgreSQL: a pool for reads and a pool for transactions.
type DB struct {
	// Process names this process in its connections and claims.
	Process string

	reads, writes *pgxpool.Pool
	bus           *atomic.Pointer[Bus]
}

var everyConnection = map[string]string{
	"jit":                                 "off",
	"timezone":                            "UTC",
	"default_transaction_isolation":       "read committed",
	"lock_timeout":                        "10s",
	"idle_in_transaction_session_timeout": "60s",
	// Starting a worker takes longer than a page should.
	"max_parallel_workers_per_gather": "0",
}

// Transactions reach every row by key. Their statements are planned once, often while the
// tables are still empty, so the planner is left no choice but indexes and nested loops.
var keyedPlans = map[string]string{
	"plan_cache_mode":   "force_generic_plan",
	"enable_seqscan":    "off",
	"enable_bitmapscan": "off",
	"enable_hashjoin":   "off",
	"enable_mergejoin":  "off",
}

// Open makes a lane of at most size connections a pool. It connects on first use.
func Open(ctx context.Context, url, process string, size int32) (*DB, error) {
	config, err := primary.Config(url)
	if err != nil {
		return nil, err
	}
	maps.Copy(config.ConnConfig.RuntimeParams, everyConnection)
	config.ConnConfig.RuntimeParams["application_name"] = process
	return open(ctx, config, &DB{Process: process, bus: new(atomic.Pointer[Bus])}, size)
}

// Lane opens another lane to the same database, for work that must never queue behind orders.
func (d *DB) Lane(ctx context.Context, size int32) (*DB, error) {
	return open(ctx, d.reads.Config(), &DB{Process: d.Process, bus: d.bus}, size)
}

func open(ctx context.Context, config *pgxpool.Config, d *DB, size int32) (_ *DB, err error) {
	config.MaxConns = size
	if d.reads, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		return nil, err
	}
	config = config.Copy()
	maps.Copy(config.ConnConfig.RuntimeParams, keyedPlans)
	if d.writes, err = pgxpool.NewWithConfig(ctx, config); err != nil {
		d.reads.Close()
		return nil, err
	}
	return d, nil
}

// SetBus says who hears of commits on this lane and its siblings.
func (d *DB) SetBus(bus Bus) { d.bus.Store(&bus) }

// Ring wakes the workers of that kind now.
func (d *DB) Ring(work model.Work) { d.announce(&Tx{rings: []model.Work{work}}) }

// Publish tells live pages now.
func (d *DB) Publish(topics ...string) { d.announce(&Tx{topics: topics}) }

// Close closes the lane's pools.
func (d *DB) Close() {
	d.reads.Close()
	d.writes.Close()
}

// Connect opens a connection outside the pools. The caller closes it.
func (d *DB) Connect(ctx context.Context) (*pgx.Conn, error) {
	config := d.reads.Config()
	if err := config.BeforeConnect(ctx, config.ConnConfig); err != nil {
		return nil, err
	}
	return pgx.ConnectConfig(ctx, config.ConnConfig)
}

// Send runs the statements in one round trip, as one implicit transaction.
func (d *DB) Send(ctx context.Context, batch *pgx.Batch) error {
	return explain(d.reads.SendBatch(ctx, batch).Close())
}
