package monitor

import (
	"context"
	"time"

	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// The most orders of one queue that one sweep signals. The next sweep takes the rest.
const maxSignals = 500

// queue is the outbox rows of one stage, or of the hand-over.
type queue struct {
	stage   model.Stage
	work    model.Work
	workers processes
	partner bool
}

type waiting struct {
	OrderID int64
	Since   time.Time
}

const ofQueue = `FROM (SELECT *, subject_id AS order_id FROM outbox) o WHERE work = $2 AND ` + unattended

func (m *Monitor) findStalls(ctx context.Context, all processes, now time.Time) ([]inbox.Escalation, error) {
	var queues []queue
	for _, stage := range model.Stages {
		queues = append(queues, queue{stage, stage.Work(), all.doing(stage.Work()), all.calling(stage.Work(), stage.Work())})
	}
	// With no receiver, ready orders just stay queued.
	if all.calling(model.WorkOrderReady, model.WorkNotice) {
		queues = append(queues, queue{model.StageHandover, model.WorkOrderReady, all.doing(model.WorkOrderReady), true})
	}
	busy, err := m.busyWorks(ctx, db.Column(queues, func(q queue) model.Work { return q.work }))
	if err != nil {
		return nil, err
	}
	var stalls []inbox.Escalation
	for _, q := range queues {
		if len(q.workers.where(Process.Alive)) > 0 {
			m.watch.seenUp[q.work] = true
		}
		if !busy[q.work] {
			delete(m.watch.fronts, q.work)
			continue
		}
		found, cause, err := m.inspect(ctx, q, now)
		if err != nil {
			return stalls, err
		}
		if q.stage == model.StageHandover {
			cause = model.CauseHandoverStuck
		}
		for _, order := range found {
			stalls = append(stalls, inbox.Escalation{OrderID: order.OrderID, Stage: q.stage, Cause: cause, StalledSince: order.Since})
		}
	}
	return stalls, nil
}

func (m *Monitor) busyWorks(ctx context.Context, works []model.Work) (map[model.Work]bool, error) {
	found, err := db.Values[model.Work](ctx, m.db,
		`SELECT asked FROM unnest($1::text[]) asked WHERE (SELECT min(due_at) FROM outbox WHERE work = asked) IS NOT NULL`, works)
	busy := map[model.Work]bool{}
	for _, work := range found {
		busy[work] = true
	}
	return busy, err
}

func (m *Monitor) inspect(ctx context.Context, q queue, now time.Time) ([]waiting, model.Cause, error) {
	alive := q.workers.where(Process.Alive)
	if len(alive) > 0 && len(alive.where(Process.late)) == 0 {
		found, err := m.stuck(ctx, q, now)
		return found, model.CauseOrderStuck, err
	}
	// Whoever serves the queue next gets a whole deadline.
	delete(m.watch.fronts, q.work)
	switch {
	case len(alive) > 0:
		return nil, "", nil // One may be paused. If so it is given up soon, and its orders go to a peer or are signalled.
	case len(q.workers.where(func(p Process) bool { return p.Stopped && p.Silent < restartWait })) > 0 && !q.lastCrashed(),
		!m.watch.seenUp[q.work] && now.Sub(m.watch.startedAt) < calmWait:
		return nil, "", nil // It is being restarted, or everything is still starting.
	}
	if q.stage == model.StageHandover {
		now = now.Add(-handoverWait)
	}
	found, err := m.queuedBefore(ctx, q, now, false)
	return found, model.CauseStageDown, err
}

// lastCrashed reports whether the queue's last worker to go went without a goodbye.
func (q queue) lastCrashed() bool {
	last := q.workers[0]
	for _, p := range q.workers {
		if p.Silent < last.Silent {
			last = p
		}
	}
	return !last.Stopped
}

// stuck finds the orders of a live queue that have been in hand or failing past the deadline, or at its front
// for that long. Waiting one's turn further back is not a stall, unless the whole front stands still.
func (m *Monitor) stuck(ctx context.Context, q queue, now time.Time) ([]waiting, error) {
	deadline, err := m.deadline(ctx, q)
	if err != nil || now.Sub(m.watch.returnedAt) < deadline {
		return nil, err
	}
	type fronting struct {
		waiting
		Unattended bool
	}
	var found []waiting
	var front []fronting
	if err := m.db.Transact(ctx, func(tx *db.Tx) error {
		db.Collect(tx, &found, `SELECT order_id, coalesce(failing_since, claimed_at) `+ofQueue+`
			AND (claimed_by IS NOT NULL OR failing_since IS NOT NULL) AND coalesce(failing_since, claimed_at) < $3 LIMIT $4`,
			q.stage, q.work, now.Add(-deadline), maxSignals)
		// Orders already signalled count as the front too: after an outage, new ones wait their turn behind them.
		db.Collect(tx, &front, `SELECT order_id, queued_at, failing_since IS NULL AND `+unattended+`
			FROM (SELECT *, subject_id AS order_id FROM outbox) o WHERE work = $2 AND due_at <= $3 AND claimed_by IS NULL
			ORDER BY due_at LIMIT $4`, q.stage, q.work, now, outbox.MaxSet)
		return nil
	}); err != nil {
		return nil, err
	}

	if q.partner {
		deadline += model.CallTurn
	}
	before, after, standing := m.watch.fronts[q.work], map[int64]time.Time{}, 0
	for _, order := range front {
		since, seen := before[order.OrderID]
		if !seen {
			since = now
		}
		if after[order.OrderID] = since; now.Sub(since) > deadline {
			if standing++; order.Unattended {
				found = append(found, order.waiting)
			}
		}
	}
	m.watch.fronts[q.work] = after
	if standing < outbox.MaxSet {
		return found, nil
	}
	behind, err := m.queuedBefore(ctx, q, now.Add(-deadline), true)
	return append(found, behind...), err
}

func (m *Monitor) queuedBefore(ctx context.Context, q queue, limit time.Time, onlyUntouched bool) (found []waiting, err error) {
	err = m.db.Transact(ctx, func(tx *db.Tx) error {
		db.Collect(tx, &found, `SELECT order_id, queued_at `+ofQueue+` AND queued_at <= $3
			AND NOT ($4 AND (claimed_by IS NOT NULL OR failing_since IS NOT NULL)) ORDER BY due_at LIMIT $5`,
			q.stage, q.work, limit, onlyUntouched, maxSignals)
		return nil
	})
	return found, err
}

func (m *Monitor) deadline(ctx context.Context, q queue) (deadline time.Duration, err error) {
	w, p := &m.watch, pace{q.stage, q.partner}
	switch {
	case q.stage == model.StageHandover:
		return handoverWait, nil
	case w.fixedDeadline > 0:
		return w.fixedDeadline, nil
	case w.deadlines == nil:
		w.deadlines = map[pace]time.Duration{}
	}
	if w.deadlines[p] == 0 {
		w.deadlines[p], err = learned(ctx, m.db, p)
	}
	return w.deadlines[p], err
}
