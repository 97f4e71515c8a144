package monitor

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"os"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"surtido/internal/flow"
	"surtido/store/internal/db"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// Duties is what a process tells the others about itself.
type Duties struct {
	Works     []model.Work
	Calls     []model.Work  // those for which it calls an outside system
	Deadline  time.Duration // zero: learned
	Heartbeat time.Duration // zero: a second
}

// Attend shows that this process is alive: by an advisory lock on an idle connection, which a crash frees
// within milliseconds, and by a heartbeat, which a pause or a lost host stops. It returns once the process
// is on record; leave says goodbye and hands back its claims.
func (m *Monitor) Attend(ctx context.Context, duties Duties) (leave func(), err error) {
	duties.Heartbeat = cmp.Or(duties.Heartbeat, defaultHeartbeat)
	conn, err := m.enter(ctx, duties)
	if err != nil {
		return nil, err
	}
	m.watch.fixedDeadline = duties.Deadline
	attending, stop := context.WithCancel(context.WithoutCancel(ctx))
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		for conn != nil {
			err := m.beat(attending, conn, duties.Heartbeat)
			if attending.Err() != nil {
				m.sayGoodbye(context.WithoutCancel(attending))
			} else {
				slog.Warn("lost the connection that shows this process alive; retaking it", "error", err)
			}
			_ = conn.Close(attending)
			if conn = m.reenter(attending, duties); conn != nil {
				m.db.Publish(model.TopicEverything) // A commit whose answer was lost has not been announced.
			}
		}
	}()
	return func() { stop(); <-stopped }, nil
}

// CutOff reports that PostgreSQL has fallen silent: a beat went unanswered, and so did the last try to connect.
func (m *Monitor) CutOff() bool { return m.cutOff.Load() }

func (m *Monitor) enter(ctx context.Context, duties Duties) (*pgx.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, presenceTimeout)
	defer cancel()
	conn, err := m.db.Connect(ctx)
	m.cutOff.Store(errors.Is(err, context.DeadlineExceeded))
	if err != nil {
		return nil, err
	}
	host, _ := os.Hostname()
	batch := &pgx.Batch{}
	batch.Queue(`SET synchronous_commit = off`) // A slow disk must not pass for a dead process.
	batch.Queue(`
		WITH entered AS (
			INSERT INTO processes (name, host, pid, works, calls, deadline, heartbeat)
			VALUES ($2, $3, $4, coalesce($5::text[], '{}'), coalesce($6::text[], '{}'), $7, $8)
			ON CONFLICT (name) DO UPDATE SET beat_at = clock_timestamp(), lost_at = NULL
			RETURNING id)
		SELECT pg_advisory_lock($1, id) FROM entered`,
		db.LockProcess, m.db.Process, host, os.Getpid(), duties.Works, duties.Calls, duties.Deadline, duties.Heartbeat)
	if err := conn.SendBatch(ctx, batch).Close(); err != nil {
		return nil, errors.Join(err, conn.Close(ctx))
	}
	m.db.Publish(model.TopicChain)
	return conn, nil
}

func (m *Monitor) reenter(ctx context.Context, duties Duties) *pgx.Conn {
	for ctx.Err() == nil {
		if conn, err := m.enter(ctx, duties); err == nil {
			return conn
		}
		_ = flow.Sleep(ctx, SweepEvery)
	}
	return nil
}

func (m *Monitor) beat(ctx context.Context, conn *pgx.Conn, every time.Duration) error {
	for {
		// Nothing is listened for: waiting on the connection is how its loss is seen at once.
		waiting, cancel := context.WithTimeout(ctx, every)
		_, err := conn.WaitForNotification(waiting)
		cancel()
		if ctx.Err() != nil || !pgconn.Timeout(err) {
			return err
		}
		beating, cancel := context.WithTimeout(context.WithoutCancel(ctx), presenceTimeout)
		tag, err := conn.Exec(beating, `UPDATE processes SET beat_at = clock_timestamp(), lost_at = NULL WHERE name = $1`, m.db.Process)
		cancel()
		if err != nil || tag.RowsAffected() == 0 {
			return err
		}
	}
}

func (m *Monitor) sayGoodbye(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, presenceTimeout)
	defer cancel()
	_, err := db.Exec(ctx, m.db, `UPDATE processes SET stopped_at = clock_timestamp() WHERE name = $1`, m.db.Process)
	if err := errors.Join(err, outbox.HandBack(ctx, m.db, m.db.Process)); err != nil {
		slog.Warn("couldn't say goodbye; a monitor will take this process for dead", "error", err)
	}
	m.db.Publish(model.TopicChain)
}
