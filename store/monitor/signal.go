package monitor

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/store/chain"
	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/internal/notices"
	"surtido/store/internal/orderlog"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// signal records each stall once, and in the same commit sends the one resume and sets the timer for
// the inbox. So a crash at any point leaves the order either not yet signalled or sure of a destination.
func (m *Monitor) signal(ctx context.Context, stalls []inbox.Escalation) error {
	if len(stalls) == 0 {
		return nil
	}
	byOrder := map[int64]inbox.Escalation{}
	for _, stall := range stalls {
		byOrder[stall.OrderID] = stall
	}
	return m.db.Transact(ctx, func(tx *db.Tx) error {
		tx.LimitLockWait(SweepEvery)
		orders, err := orderlog.Read(ctx, tx, orderlog.History, db.Column(stalls, func(s inbox.Escalation) int64 { return s.OrderID })...)
		if err != nil {
			return err
		}
		for _, order := range orders {
			// With no worker to drop it, a cancelled order's row would be found by every sweep.
			if stage := byOrder[order.ID].Stage; order.State.Status == model.StatusCancelled {
				outbox.Withdraw(tx, queueOf(stage), order.ID)
			}
		}
		orders = slices.DeleteFunc(orders, func(o *model.Order) bool { return !stillStalled(o, byOrder[o.ID].Stage) })
		// The timer is the claim on the signal: of two monitors, the second finds it set.
		timed, err := db.Values[int64](ctx, tx, `
			INSERT INTO outbox (work, subject_id, due_at) SELECT *, clock_timestamp() + $3 FROM unnest($1::text[], $2::bigint[])
			ON CONFLICT DO NOTHING RETURNING subject_id`,
			db.Column(orders, func(o *model.Order) model.Work { return o.State.Stage.EscalateWork() }), orderlog.IDs(orders), resumeWait)
		if err != nil {
			return err
		}
		orders = slices.DeleteFunc(orders, func(o *model.Order) bool { return !slices.Contains(timed, o.ID) })

		var log orderlog.Log
		all := db.Column(orders, func(order *model.Order) chain.StallNotice {
			notice := chain.NoticeOf(byOrder[order.ID])
			log.Add(order, model.Event{
				Kind: model.EventStalled, Stage: notice.Stage, Attempt: order.Attempt(notice.Stage),
				Detail: model.EventDetail{Cause: notice.Cause, StalledMS: notice.StalledMS},
			})
			return notice
		})
		log.Write(tx)
		chain.Resume(tx, 0, orders...)
		notices.Send(tx, "chain.stalled", all...)
		tx.Publish(model.TopicChain)
		tx.AfterCommit(func() {
			for _, n := range all {
				slog.Warn("order stalled; resuming it", "order", n.OrderID, "stage", n.Stage, "cause", n.Cause, "stalled_ms", n.StalledMS)
			}
		})
		return nil
	})
}

func queueOf(stage model.Stage) model.Work {
	if stage == model.StageHandover {
		return model.WorkOrderReady
	}
	return stage.Work()
}

func stillStalled(order *model.Order, stage model.Stage) bool {
	return order.InChain() && order.State.Stage == stage && !order.Escalated
}

// escalateDue sends to the inbox the orders whose resume has had its time and not finished the stage.
func (m *Monitor) escalateDue(ctx context.Context) error {
	stages := append(slices.Clone(model.Stages), model.StageHandover)
	timed, err := m.busyWorks(ctx, db.Column(stages, model.Stage.EscalateWork))
	for _, stage := range stages {
		for more := timed[stage.EscalateWork()]; more && err == nil; {
			more, err = outbox.Consume(ctx, m.db, stage.EscalateWork(), func(ctx context.Context, tx *db.Tx, ids []int64) error {
				return escalate(ctx, tx, stage, ids)
			})
		}
	}
	return err
}

func escalate(ctx context.Context, tx *db.Tx, stage model.Stage, ids []int64) error {
	work, lastErrors := queueOf(stage), map[int64]string{}
	tx.Each(func(row pgx.CollectableRow) error {
		var id int64
		var text string
		err := row.Scan(&id, &text)
		lastErrors[id] = text
		return err
	}, `SELECT subject_id, coalesce(last_error, '') FROM outbox WHERE work = $1 AND subject_id = ANY ($2)`, work, ids)
	orders, err := orderlog.Read(ctx, tx, orderlog.History, ids...)
	if err != nil {
		return err
	}
	var escalations []inbox.Escalation
	for _, order := range orders {
		if signal, ok := lastSignal(order); ok && stillStalled(order, stage) {
			escalations = append(escalations, inbox.Escalation{
				OrderID: order.ID, Stage: stage, Cause: signal.Detail.Cause, Reason: lastErrors[order.ID],
				StalledSince: signal.At.Add(-time.Duration(signal.Detail.StalledMS) * time.Millisecond),
			})
		}
	}
	if stage != model.StageHandover {
		// A call that failed or hangs is tried again quietly. A resume that no worker took stays due.
		tx.Queue(`
			UPDATE outbox SET due_at = clock_timestamp() + $3, failures = 1 WHERE work = $1 AND subject_id = ANY (ARRAY(
				SELECT subject_id FROM outbox WHERE work = $1 AND subject_id = ANY ($2) AND due_at > clock_timestamp() + $3
				FOR UPDATE SKIP LOCKED))`, work, ids, quietRetry)
	}
	return chain.Escalate(ctx, tx, escalations...)
}

// lastSignal is the order's latest signal, unless it has since been cleared and so moved on.
func lastSignal(order *model.Order) (model.Event, bool) {
	for _, event := range slices.Backward(order.Events) {
		if event.Kind == model.EventStalled || event.Kind == model.EventReady {
			return event, event.Kind == model.EventStalled
		}
	}
	return model.Event{}, false
}
