// Package inbox holds the orders that wait for a person: append-only events, and their projection.
package inbox

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Escalation is why an order needs a person.
type Escalation struct {
	OrderID      int64
	Stage        model.Stage
	Cause        model.Cause
	Reason       string // a partner's words, the last error, or a message key that begins with "refusal."
	StalledSince time.Time
}

// Open gives each order an item unless it has an open one, and returns the orders that got one.
// It only inserts, so a frozen process that holds an order's lock can't keep it out of the inbox.
func Open(ctx context.Context, tx *db.Tx, escalations []Escalation) ([]int64, error) {
	if len(escalations) == 0 {
		return nil, nil
	}
	tx.Publish(model.TopicInbox)
	return db.Values[int64](ctx, tx, `
		WITH opened AS (
			INSERT INTO inbox_items (order_id, stage, cause, reason, stalled_since, opened_at)
			SELECT *, clock_timestamp() FROM unnest($1::bigint[], $2::text[], $3::text[], $4::text[], $5::timestamptz[]) ORDER BY 1
			ON CONFLICT DO NOTHING RETURNING *),
		logged AS (
			INSERT INTO inbox_events (item_id, at, kind, detail)
			SELECT id, opened_at, 'opened', jsonb_build_object(
				'order_id', order_id, 'stage', stage, 'cause', cause, 'reason', reason, 'stalled_since', stalled_since)
			FROM opened)
		SELECT order_id FROM opened`,
		db.Column(escalations, func(e Escalation) int64 { return e.OrderID }),
		db.Column(escalations, func(e Escalation) string { return string(e.Stage) }),
		db.Column(escalations, func(e Escalation) string { return string(e.Cause) }),
		db.Column(escalations, func(e Escalation) string { return e.Reason }),
		db.Column(escalations, func(e Escalation) time.Time { return e.StalledSince }))
}

// Outcome is how an item ended.
type Outcome string

// The outcomes.
const (
	Recovered Outcome = "recovered"
	Cancelled Outcome = "cancelled"
	Refused   Outcome = "refused" // a new item has the reason
)

// Close ends the open items of these orders.
func Close(tx *db.Tx, outcome Outcome, actorID int64, orderIDs ...int64) {
	if len(orderIDs) == 0 {
		return
	}
	tx.Publish(model.TopicInbox)
	tx.Queue(`
		WITH closed AS (
			UPDATE inbox_items SET closed_at = clock_timestamp(), outcome = $1 WHERE order_id = ANY ($3) AND closed_at IS NULL RETURNING *)
		INSERT INTO inbox_events (item_id, at, kind, actor_id, detail)
		SELECT id, closed_at, 'closed', nullif($2::bigint, 0), jsonb_build_object('outcome', outcome) FROM closed`,
		outcome, actorID, orderIDs)
}
