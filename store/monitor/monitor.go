// Package monitor notices stalled orders, resumes each once, and then puts it in a person's hands.
//
// There is no leader: any number of processes sweep, and unique indexes make each signal happen once.
// A frozen process can hold row locks, so the sweep reads plainly and writes only inserts.
package monitor

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Timing of the watch on processes and orders.
const (
	SweepEvery = 200 * time.Millisecond

	defaultHeartbeat = time.Second
	presenceTimeout  = 3 * time.Second
	resumeWait       = 3 * time.Second
	handoverWait     = 25 * time.Second
	quietRetry       = 10 * time.Second
	// Time for workers to retake their locks after PostgreSQL, or this monitor, was away.
	calmWait = 5 * time.Second
	// Time for a worker that said goodbye to be replaced.
	restartWait = 10 * time.Second
)

// Monitor watches the chain.
type Monitor struct {
	db      *db.DB // its own lane
	console *db.DB

	cutOff atomic.Bool

	sweeping sync.Mutex
	watch    watch

	timing sync.Mutex
	runs   map[pace][]model.Run // not yet stored
}

// New makes a Monitor that sweeps on one lane and serves consoles on another.
func New(own, console *db.DB) *Monitor {
	return &Monitor{db: own, console: console, runs: map[pace][]model.Run{}}
}

// Overdue lists the kinds of work that are due and that some live process does. The relay rings for them.
func (m *Monitor) Overdue(ctx context.Context) (works []model.Work, err error) {
	err = m.db.Transact(ctx, func(tx *db.Tx) error {
		db.CollectValues(tx, &works, `
			SELECT served FROM (SELECT DISTINCT unnest(works) FROM processes WHERE stopped_at IS NULL AND lost_at IS NULL) s (served)
			WHERE (SELECT min(due_at) FROM outbox WHERE work = served) <= now()`)
		return nil
	})
	return works, err
}
