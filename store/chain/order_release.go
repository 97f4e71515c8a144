package chain

import (
	"context"
	"slices"
	"time"

	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// How long an order waits before its clearance is read again, unless a verdict comes first.
const (
	verdictWait = 500 * time.Millisecond
	overdueWait = 5 * time.Second
	heldWait    = 30 * time.Second
)

// Release hands over the orders that finished their stages before they were cleared, and are cleared now.
func (c *Chain) Release(ctx context.Context) (more bool, err error) {
	return outbox.Consume(ctx, c.db, model.WorkRelease, func(ctx context.Context, tx *db.Tx, ids []int64) error {
		orders, err := orderlog.Lock(ctx, tx, orderlog.Header, ids...)
		if err != nil {
			return err
		}
		orders = slices.DeleteFunc(orders, func(o *model.Order) bool { return !o.State.Awaits(model.StageHandover) })
		var log orderlog.Log
		err = release(ctx, tx, &log, orders, readClearances(tx, orders), verdictWait)
		log.Write(tx)
		return err
	})
}

// Clear consumes the detector's or the verifier's work, and then has the orders that awaited its word looked at.
func Clear(ctx context.Context, d *db.DB, work model.Work, judge outbox.Handler) (more bool, err error) {
	var judged bool
	more, err = outbox.Consume(ctx, d, work, func(ctx context.Context, tx *db.Tx, ids []int64) error {
		judged = true
		return judge(ctx, tx, ids)
	})
	if err != nil || !judged {
		return false, err
	}
	return more, outbox.Advance(ctx, d, model.WorkRelease, verdictWait)
}

// RecheckHeld has held orders looked at now. Call it after security has trusted a flagged session.
func RecheckHeld(ctx context.Context, d *db.DB) error {
	return outbox.Advance(ctx, d, model.WorkRelease, heldWait)
}

type clearance struct {
	OrderID int64
	Proper  *bool // nil: not judged yet
	Trust   string
}

// readClearances queues the reading of what the detector and the verifier have said of the orders.
func readClearances(tx *db.Tx, orders []*model.Order) map[int64]clearance {
	return db.Index(tx, func(c clearance) int64 { return c.OrderID }, `
		SELECT o.id, o.session_id = 0 OR (SELECT proper FROM verdicts WHERE journal_id = o.journal_id),
			coalesce((SELECT trust FROM sessions WHERE id = o.session_id), 'trusted')
		FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) o (id, journal_id, session_id)`,
		orderlog.IDs(orders),
		db.Column(orders, func(o *model.Order) int64 { return o.JournalID }),
		db.Column(orders, func(o *model.Order) int64 { return o.SessionID }))
}

// release makes ready each locked order whose write is judged proper and whose session is trusted.
// The chain takes milliseconds, so it could otherwise outrun the detector.
func release(ctx context.Context, tx *db.Tx, log *orderlog.Log, orders []*model.Order, clearances map[int64]clearance, wait time.Duration) error {
	if err := tx.Await(ctx); err != nil {
		return err
	}
	var ready, held, overdue, waiting []*model.Order
	for _, order := range orders {
		switch c := clearances[order.ID]; {
		case c.Proper != nil && *c.Proper && c.Trust == "trusted":
			ready = append(ready, order)
			log.Add(order, model.Event{Kind: model.EventReady})
		case c.Trust == "flagged":
			held = append(held, order)
			if order.State.Status != model.StatusInReview {
				log.Add(order, model.Event{Kind: model.EventHeld})
			}
		case order.Escalated || c.Proper != nil && !*c.Proper:
			overdue = append(overdue, order)
		default:
			waiting = append(waiting, order)
		}
	}
	closeItems(tx, inbox.Recovered, 0, slices.Concat(ready, held))
	outbox.Add(tx, model.WorkOrderReady, orderlog.IDs(ready)...)
	outbox.Schedule(tx, model.WorkRelease, heldWait, orderlog.IDs(held)...)
	outbox.Schedule(tx, model.WorkRelease, overdueWait, orderlog.IDs(overdue)...)
	outbox.Schedule(tx, model.WorkRelease, wait, orderlog.IDs(waiting)...)
	return nil
}
