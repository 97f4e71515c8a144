package monitor

import (
	"context"
	"errors"
	"time"

	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/model"
)

// watch is what one monitor remembers between sweeps. Losing it only delays a signal.
type watch struct {
	fixedDeadline time.Duration

	startedAt, sweptAt, auditedAt, prunedAt time.Time
	// After PostgreSQL or this monitor was away, deadlines count from here, and nothing is judged for a while.
	returnedAt time.Time
	serverAt   time.Time // when PostgreSQL started
	seenUp     map[model.Work]bool
	fronts     map[model.Work]map[int64]time.Time // since when each order has been at the front of its queue
	deadlines  map[pace]time.Duration             // learned since the last audit
}

// A sweep that comes this long after the last one finds that the monitor has been blind.
const blindAfter = 2 * time.Second

// Sweep looks once for dead processes and stalled orders, and acts on what it finds.
func (m *Monitor) Sweep(ctx context.Context) error {
	m.sweeping.Lock()
	defer m.sweeping.Unlock()
	ctx, cancel := context.WithTimeout(ctx, calmWait)
	defer cancel()

	// Every time in a sweep is PostgreSQL's, so the clocks of other machines don't matter.
	type clock struct{ Now, ServerAt time.Time }
	at, _, err := db.First[clock](ctx, m.db, `SELECT clock_timestamp(), pg_postmaster_start_time()`)
	if err != nil {
		return err
	}
	w, now, began := &m.watch, at.Now, time.Now()
	if w.startedAt.IsZero() {
		w.startedAt, w.prunedAt, w.seenUp, w.fronts = now, now, map[model.Work]bool{}, map[model.Work]map[int64]time.Time{}
		// Processes that outlived the last PostgreSQL may still be retaking their locks.
		if w.returnedAt, _, err = db.Value[time.Time](ctx, m.db,
			`SELECT $1::timestamptz FROM processes WHERE started_at < $1 AND stopped_at IS NULL AND lost_at IS NULL LIMIT 1`, at.ServerAt); err != nil {
			return err
		}
	} else if now.Sub(w.sweptAt) > blindAfter || !at.ServerAt.Equal(w.serverAt) {
		w.returnedAt = now
	}
	if w.sweptAt, w.serverAt = now, at.ServerAt; now.Sub(w.returnedAt) < calmWait {
		return nil
	}

	all, err := readProcesses(ctx, m.db)
	if err != nil {
		return err
	}
	failures := []error{m.reap(ctx, all)}
	stalls, err := m.findStalls(ctx, all, now)
	failures = append(failures, err)
	if now.Sub(w.auditedAt) >= time.Second {
		w.auditedAt, w.deadlines = now, nil
		forgotten, err := m.audit(ctx, now)
		stalls, failures = append(stalls, forgotten...), append(failures, err)
	}
	failures = append(failures, m.signal(ctx, stalls), m.escalateDue(ctx))
	if now.Sub(w.prunedAt) >= 5*time.Minute {
		w.prunedAt, failures = now, append(failures, m.prune(ctx))
	}
	w.sweptAt = now.Add(min(time.Since(began), blindAfter)) // Being busy is not being blind.
	return errors.Join(failures...)
}

// unattended is true for an order o that is neither being resumed at stage $1 nor with a person.
const unattended = `
	(SELECT true FROM outbox timer WHERE timer.work = $1 || '.escalate' AND timer.subject_id = o.order_id) IS NULL
	AND (SELECT true FROM inbox_items i WHERE i.order_id = o.order_id AND i.closed_at IS NULL) IS NULL`

// audit finds what the queues can't show: orders whose command is lost, or that have waited too long for a
// verdict. It also closes items that were opened in the instant that their order moved on.
func (m *Monitor) audit(ctx context.Context, now time.Time) (stalls []inbox.Escalation, err error) {
	err = m.db.Transact(ctx, func(tx *db.Tx) error {
		tx.LimitLockWait(SweepEvery)
		const since = `(SELECT max(at) FROM order_events WHERE order_id = o.order_id AND kind IN ('placed', 'stage_done'))`
		for _, stage := range model.Stages {
			db.Collect(tx, &stalls, `
				SELECT order_id, stage, $2::text, '', `+since+` FROM order_states o WHERE status = 'preparing' AND stage = $1
					AND (SELECT true FROM outbox WHERE work = $1 AND subject_id = o.order_id) IS NULL AND `+unattended+` LIMIT $3`,
				stage, model.CauseOrderStuck, maxSignals)
		}
		if now.Sub(m.watch.returnedAt) > handoverWait {
			// An order whose reversal is still open is security's, and they have its alert.
			db.Collect(tx, &stalls, `
				SELECT order_id, stage, $2::text, '', `+since+` FROM order_states o WHERE status = 'preparing' AND stage = $1
					AND `+since+` < $4 AND `+unattended+`
					AND (SELECT reversed_at IS NULL AND closed_at IS NULL FROM orders JOIN reactions USING (journal_id) WHERE id = o.order_id) IS NOT true
					LIMIT $3`,
				model.StageHandover, model.CauseHandoverStuck, maxSignals, now.Add(-handoverWait))
		}
		type staleItem struct {
			OrderID   int64
			Cancelled bool
		}
		stale, err := db.All[staleItem](ctx, tx, `
			SELECT i.order_id, t.status = 'cancelled' FROM inbox_items i, LATERAL (SELECT * FROM order_states WHERE order_id = i.order_id LIMIT 1) t
			WHERE i.closed_at IS NULL AND (t.stage <> i.stage OR t.status NOT IN ('preparing', 'ready') OR t.status = 'ready' AND EXISTS (
				SELECT FROM order_events WHERE order_id = i.order_id AND (kind = 'accepted' OR kind = 'ready' AND at > i.opened_at - $1::interval)))
			FOR NO KEY UPDATE OF i SKIP LOCKED`, resumeWait)
		for _, item := range stale {
			if item.Cancelled {
				inbox.Close(tx, inbox.Cancelled, 0, item.OrderID)
			} else {
				inbox.Close(tx, inbox.Recovered, 0, item.OrderID)
			}
		}
		return err
	})
	return stalls, err
}
