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

// How long an order waits before its clearance is read again, unless Recheck comes first.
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
		err = release(ctx, tx, &log, orders, verdictWait)
		log.Write(tx)
		return err
	})
}

// Recheck has the orders that await the detector or the verifier looked at now. Call it after committing their word.
func Recheck(ctx context.Context, d *db.DB) error {
	return outbox.Advance(ctx, d, model.WorkRelease, verdictWait)
}

// RecheckHeld is Recheck after security has trusted a flagged session.
func RecheckHeld(ctx context.Context, d *db.DB) error {
	return outbox.Advance(ctx, d, model.WorkRelease, heldWait)
}

// release makes ready each locked order whose write is judged proper and whose session is trusted.
// The chain takes milliseconds, so it could otherwise outrun the detector.
func release(ctx context.Context, tx *db.Tx, log *orderlog.Log, orders []*model.Order, wait time.Duration) error {
	type clearance struct {
		Proper *bool // nil: not judged yet
		Trust  string
	}
	clearances, err := db.All[clearance](ctx, tx, `
		SELECT o.session_id = 0 OR (SELECT proper FROM verdicts WHERE journal_id = o.journal_id),
			coalesce((SELECT trust FROM sessions WHERE id = o.session_id), 'trusted')
		FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY o (journal_id, session_id, position) ORDER BY position`,
		db.Column(orders, func(o *model.Order) int64 { return o.JournalID }),
		db.Column(orders, func(o *model.Order) int64 { return o.SessionID }))
	if err != nil {
		return err
	}
	var ready, held, overdue, waiting []*model.Order
	for i, order := range orders {
		switch c := clearances[i]; {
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
