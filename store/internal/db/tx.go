package db

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"surtido/store/model"
)

const commitTimeout = 30 * time.Second

// Tx is a transaction that saves round trips: statements wait in a queue, and travel
// together when a result is needed, or with the commit.
type Tx struct {
	// Rehearsal is set when the transaction will be rolled back. What is still queued
	// at its end is never sent, and it has no need to lock.
	Rehearsal bool

	conn     *pgxpool.Conn
	queued   *pgx.Batch
	awaiting bool // someone wants the result of a queued statement
	rings    []model.Work
	topics   []string
	revoked  []int64
	events   []model.Event
	after    []func()
}

// Transact runs work and commits. An error from the commit itself doesn't prove that it failed.
func (d *DB) Transact(ctx context.Context, work func(*Tx) error) error {
	return d.run(ctx, d.writes, "BEGIN", work)
}

// TransactBulk is Transact with a free planner, for work that reads whole tables.
func (d *DB) TransactBulk(ctx context.Context, work func(*Tx) error) error {
	return d.run(ctx, d.reads, "BEGIN", work)
}

// Snapshot runs reads that all see the same moment.
func (d *DB) Snapshot(ctx context.Context, work func(*Tx) error) error {
	return d.run(ctx, d.reads, "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY", work)
}

func (d *DB) run(ctx context.Context, pool *pgxpool.Pool, begin string, work func(*Tx) error) error {
	conn, err := pool.Acquire(ctx)
	if err != nil {
		return explain(err)
	}
	// A caller who hangs up must not leave the outcome in doubt.
	ending := func() (context.Context, context.CancelFunc) {
		return context.WithTimeout(context.WithoutCancel(ctx), commitTimeout)
	}
	var released bool
	defer func() {
		if !released && conn.Conn().PgConn().TxStatus() != 'I' {
			ctx, cancel := ending()
			defer cancel()
			_, _ = conn.Exec(ctx, "ROLLBACK") // If this fails, Release closes the connection.
		}
		conn.Release()
	}()

	tx := &Tx{conn: conn, queued: &pgx.Batch{}}
	tx.Queue(begin)
	if err := work(tx); err != nil || tx.Rehearsal {
		return err
	}
	if err := tx.Await(ctx); err != nil {
		return err
	}
	commitCtx, cancel := ending()
	defer cancel()
	tx.queued.Queue("COMMIT").Exec(committed)
	if err := tx.Flush(commitCtx); err != nil {
		return err
	}
	released = true
	conn.Release() // First, so that the worker who is woken gets the connection that is warm.
	d.announce(tx)
	for _, then := range tx.after {
		then()
	}
	return nil
}

func (d *DB) announce(tx *Tx) {
	if d.bus.Load() == nil {
		return
	}
	bus := *d.bus.Load()
	if len(tx.revoked) > 0 {
		bus.Revoke(tx.revoked...)
	}
	for _, work := range tx.rings {
		bus.Ring(work)
	}
	if len(tx.topics) > 0 {
		bus.Publish(tx.topics...)
	}
	if len(tx.events) > 0 {
		bus.Stream(tx.events...)
	}
}

// Queue adds a statement whose result nobody needs. Its error surfaces at the next flush.
func (tx *Tx) Queue(sql string, args ...any) { tx.queued.Queue(sql, args...) }

// Flush sends what is queued, in one round trip.
func (tx *Tx) Flush(ctx context.Context) error {
	batch := tx.queued
	tx.queued, tx.awaiting = &pgx.Batch{}, false
	if batch.Len() == 0 {
		return nil
	}
	return explain(tx.conn.SendBatch(ctx, batch).Close())
}

// Await is Flush, unless nobody wants a result of what is queued.
func (tx *Tx) Await(ctx context.Context) error {
	if !tx.awaiting {
		return nil
	}
	return tx.Flush(ctx)
}

// Send flushes the queue with these statements at its end.
func (tx *Tx) Send(ctx context.Context, batch *pgx.Batch) error {
	tx.queued.QueuedQueries = append(tx.queued.QueuedQueries, batch.QueuedQueries...)
	return tx.Flush(ctx)
}

// PlanForValues has each later statement planned afresh, for those whose best index depends on their arguments.
func (tx *Tx) PlanForValues() { tx.Queue(`SET LOCAL plan_cache_mode = force_custom_plan`) }

// LimitLockWait makes the transaction fail rather than wait longer for any one lock.
func (tx *Tx) LimitLockWait(wait time.Duration) {
	tx.Queue(`SET LOCAL lock_timeout = ` + strconv.FormatInt(wait.Milliseconds(), 10))
}

// CommitLazily doesn't wait for the disk. It is only for work that is simply done again if a crash forgets it.
// Any later commit that does wait takes this one to the disk with it.
func (tx *Tx) CommitLazily() { tx.Queue(`SET LOCAL synchronous_commit = off`) }

// AfterCommit calls then if the transaction commits.
func (tx *Tx) AfterCommit(then func()) { tx.after = append(tx.after, then) }

// Ring wakes the workers of that kind after the commit.
func (tx *Tx) Ring(work model.Work) {
	if !slices.Contains(tx.rings, work) {
		tx.rings = append(tx.rings, work)
	}
}

// Publish tells live pages, after the commit.
func (tx *Tx) Publish(topics ...string) { tx.topics = append(tx.topics, topics...) }

// Revoke puts sessions on the revocation list and closes their sockets, after the commit.
func (tx *Tx) Revoke(sessionIDs ...int64) { tx.revoked = append(tx.revoked, sessionIDs...) }

// Stream copies events to the Redis Stream, after the commit.
func (tx *Tx) Stream(events ...model.Event) { tx.events = append(tx.events, events...) }
