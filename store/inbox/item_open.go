package inbox

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// An item joins the outage of one like it that was opened this recently.
const outageGap = 10 * time.Minute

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
// An item that follows a refusal stays with whoever had the one before.
func Open(ctx context.Context, tx *db.Tx, escalations []Escalation) ([]int64, error) {
	if len(escalations) == 0 {
		return nil, nil
	}
	tx.Publish(model.TopicInbox)
	return db.Values[int64](ctx, tx, `
		WITH wanted AS (
			SELECT DISTINCT ON (order_id) nextval('inbox_items_id_seq') AS id, e.*, clock_timestamp() AS opened_at,
				(SELECT country FROM orders o JOIN warehouses w ON w.id = o.warehouse_id WHERE o.id = e.order_id),
				(SELECT i FROM inbox_items i WHERE i.order_id = e.order_id ORDER BY id DESC LIMIT 1) AS previous
			FROM unnest($1::bigint[], $2::text[], $3::text[], $4::text[], $5::timestamptz[]) e (order_id, stage, cause, reason, stalled_since)
			ORDER BY order_id),
		described AS (
			SELECT id, opened_at, to_jsonb(w) - 'previous' || jsonb_build_object(
				'version', coalesce((previous).version, 0) + 1, 'department_id', $6::bigint, 'arrived_at', opened_at,
				'outage_id', coalesce(
					(SELECT outage_id FROM inbox_items i
					WHERE i.opened_at > w.opened_at - $7::interval
						AND inbox_trouble(i.stage, i.cause, i.reason) = inbox_trouble(w.stage, w.cause, w.reason) ORDER BY i.opened_at DESC LIMIT 1),
					min(id) OVER (PARTITION BY inbox_trouble(stage, cause, reason)))
				) || CASE (previous).outcome WHEN 'refused' THEN jsonb_build_object(
					'department_id', (previous).department_id, 'assignee_id', (previous).assignee_id, 'senders', (previous).senders,
					'arrived_at', (previous).arrived_at, 'asked_by', (previous).asked_by, 'verdict', (previous).verdict
				) ELSE '{}' END AS changes
			FROM wanted w WHERE (previous).id IS NULL OR (previous).closed_at IS NOT NULL),
		opened AS (
			INSERT INTO inbox_items SELECT item.* FROM described, inbox_after(NULL, changes) item ORDER BY order_id
			ON CONFLICT DO NOTHING RETURNING id, order_id),
		logged AS (
			INSERT INTO inbox_events (item_id, at, kind, changes)
			SELECT id, opened_at, 'opened', changes FROM described
			WHERE (id IN (SELECT id FROM opened)) IS TRUE) -- IS TRUE has it hashed: a join would be a nested loop here.
		SELECT order_id FROM opened`,
		db.Column(escalations, func(e Escalation) int64 { return e.OrderID }),
		db.Column(escalations, func(e Escalation) string { return string(e.Stage) }),
		db.Column(escalations, func(e Escalation) string { return string(e.Cause) }),
		db.Column(escalations, func(e Escalation) string { return e.Reason }),
		db.Column(escalations, func(e Escalation) time.Time { return e.StalledSince }),
		FirstDepartment, outageGap)
}
