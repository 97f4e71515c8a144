package orderlog

import (
	"encoding/json"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Log gathers the events of one transaction, to write them as one set.
type Log struct {
	events []model.Event
	before map[*model.Order]model.State
}

// Add records an event, and applies it to the order in memory. An event that changes the
// order's state needs its lock.
func (l *Log) Add(order *model.Order, event model.Event) {
	if l.before == nil {
		l.before = map[*model.Order]model.State{}
	}
	if _, seen := l.before[order]; !seen {
		l.before[order] = order.State
	}
	event.OrderID, event.At = order.ID, time.Now()
	order.State, order.Events = order.State.After(event), append(order.Events, event)
	l.events = append(l.events, event)
}

// Write queues the events with their projection, and tells live pages.
func (l *Log) Write(tx *db.Tx) {
	if len(l.events) == 0 {
		return
	}
	tx.Queue(`
		INSERT INTO order_events (order_id, kind, stage, attempt, actor_id, detail)
		SELECT order_id, kind, stage, attempt, nullif(actor, 0), detail
		FROM unnest($1::bigint[], $2::text[], $3::text[], $4::int[], $5::bigint[], $6::jsonb[]) e (order_id, kind, stage, attempt, actor, detail)`,
		db.Column(l.events, func(e model.Event) int64 { return e.OrderID }),
		db.Column(l.events, func(e model.Event) string { return string(e.Kind) }),
		db.Column(l.events, func(e model.Event) string { return string(e.Stage) }),
		db.Column(l.events, func(e model.Event) int32 { return int32(e.Attempt) }),
		db.Column(l.events, func(e model.Event) int64 { return e.ActorID }),
		db.Column(l.events, detailJSON))

	var changed []*model.Order
	told := map[int64]bool{} // by warehouse
	for order, before := range l.before {
		if order.State != before {
			changed = append(changed, order)
		}
		tx.Publish(model.OrderTopic(order.ID))
		if !told[order.WarehouseID] {
			told[order.WarehouseID] = true
			tx.Publish(model.WarehouseTopic(order.WarehouseID))
		}
	}
	SaveStates(tx, changed)
	queuePushes(tx, l.events)
	tx.Stream(l.events...)
	*l = Log{}
}

// SaveStates writes the projection of these orders.
func SaveStates(tx *db.Tx, orders []*model.Order) {
	if len(orders) == 0 {
		return
	}
	tx.Queue(`
		INSERT INTO order_states (order_id, status, stage) SELECT * FROM unnest($1::bigint[], $2::text[], $3::text[])
		ON CONFLICT (order_id) DO UPDATE SET status = excluded.status, stage = excluded.stage`,
		IDs(orders),
		db.Column(orders, func(o *model.Order) string { return string(o.State.Status) }),
		db.Column(orders, func(o *model.Order) string { return string(o.State.Stage) }))
}

// IDs lists the orders' ids.
func IDs(orders []*model.Order) []int64 {
	return db.Column(orders, func(o *model.Order) int64 { return o.ID })
}

func detailJSON(event model.Event) []byte {
	if event.Detail == (model.EventDetail{}) {
		return nil
	}
	detail, _ := json.Marshal(event.Detail) // Strings and numbers always marshal.
	return detail
}
