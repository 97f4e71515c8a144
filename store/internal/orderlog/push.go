package orderlog

import (
	"surtido/store/internal/db"
	"surtido/store/model"
)

// pushed holds the events that a shop is told of, with the status that each leaves. An order that is placed and
// prepared without trouble has none of them.
var pushed = map[model.EventKind]model.Status{
	model.EventShipped:   model.StatusShipped,
	model.EventHeld:      model.StatusInReview,
	model.EventEscalated: model.StatusInReview,
	model.EventCancelled: model.StatusCancelled,
}

// queuePushes queues a notice for each subscriber of the events' shops, except whoever caused the event.
// It rings no doorbell, since there is usually nobody to tell: the relay finds the work.
func queuePushes(tx *db.Tx, events []model.Event) {
	var orders, actors []int64
	var statuses []string
	for _, event := range events {
		if status, told := pushed[event.Kind]; told {
			orders, actors, statuses = append(orders, event.OrderID), append(actors, event.ActorID), append(statuses, string(status))
		}
	}
	if len(orders) == 0 {
		return
	}
	tx.Queue(`
		WITH queued AS (
			INSERT INTO push_notices (session_id, order_id, status)
			SELECT p.session_id, e.order_id, e.status FROM unnest($2::bigint[], $3::bigint[], $4::text[]) e (order_id, actor_id, status)
			JOIN push_subscriptions p ON p.shop_id = (SELECT shop_id FROM orders WHERE id = e.order_id) AND p.user_id <> e.actor_id
			RETURNING id)
		INSERT INTO outbox (work, subject_id) SELECT $1, id FROM queued`, model.WorkPush, orders, actors, statuses)
}
