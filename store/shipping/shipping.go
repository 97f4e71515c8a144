// Package shipping follows an order's goods from the dispatch board to the shop, and back when they are returned.
package shipping

import (
	"context"
	"strconv"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

// Shipping reads and changes shipments.
type Shipping struct{ db *db.DB }

// New makes a Shipping.
func New(d *db.DB) *Shipping { return &Shipping{db: d} }

// Operations lists the writes on shipments.
func Operations() []gate.Declaration {
	all := []gate.Declaration{takeBack.Declaration, importReturns.Declaration}
	for _, step := range Steps {
		all = append(all, marks[step].Declaration)
	}
	return all
}

// MaxOrders is the most orders that are marked or printed at once.
const MaxOrders = 200

func checkCount(n int) error {
	if n == 0 || n > MaxOrders {
		return model.Invalid("shipping.bad_selection", "Max", MaxOrders)
	}
	return nil
}

// Orders returns whole orders, in the order of their ids. If one isn't the actor's to see, none is found.
func (s *Shipping) Orders(ctx context.Context, actor model.Actor, ids ...int64) ([]*model.Order, error) {
	if err := actor.Require(model.ReadWarehouse); err != nil {
		return nil, err
	}
	if err := checkCount(len(ids)); err != nil {
		return nil, err
	}
	orders, err := orderlog.Get(ctx, s.db, ids...)
	if err != nil {
		return nil, err
	}
	seen := seenBy(actor, orders)
	for _, id := range ids {
		if seen[id] == nil {
			return nil, errNoOrder()
		}
	}
	return orders, nil
}

// Order returns a whole order.
func (s *Shipping) Order(ctx context.Context, actor model.Actor, id int64) (*model.Order, error) {
	orders, err := s.Orders(ctx, actor, id)
	if err != nil {
		return nil, err
	}
	return orders[0], nil
}

// Find gives the id of the order that has a waybill, an invoice or a number.
func (s *Shipping) Find(ctx context.Context, actor model.Actor, number string) (int64, error) {
	typed, _ := model.ParseOrderID(number)
	id, _, err := db.Value[int64](ctx, s.db, `SELECT coalesce((SELECT order_id FROM documents WHERE number = $1), $2)`, model.CodeKey(number), typed)
	if err == nil {
		_, err = s.Order(ctx, actor, id)
	}
	if model.IsKind(err, model.KindNotFound) {
		return 0, model.NotFound("return.unknown_waybill", "Number", model.Clip(number, 2*model.MaxCodeLength))
	}
	return id, err
}

// lock locks and reads, by id, those of the orders that the actor may see.
func lock(ctx context.Context, tx *db.Tx, actor model.Actor, ids []int64) (map[int64]*model.Order, error) {
	if !tx.Rehearsal {
		orderlog.QueueLock(tx, ids)
	}
	orders, err := orderlog.Read(ctx, tx, orderlog.Whole, ids...)
	return seenBy(actor, orders), err
}

func seenBy(actor model.Actor, orders []*model.Order) map[int64]*model.Order {
	seen := map[int64]*model.Order{}
	for _, order := range orders {
		if actor.Sees(order) {
			seen[order.ID] = order
		}
	}
	return seen
}

func errNoOrder() *model.Error { return model.NotFound("order.not_found") }

// conflict refuses a change of an order, and carries its fresh state.
func conflict(order *model.Order, key string) *model.Error {
	return model.Conflict(key, "Number", order.Number(), "Current", order.Wire())
}

// subject names the order of a write that has only one.
func subject(ids []int64) string {
	if len(ids) == 1 {
		return "order:" + strconv.FormatInt(ids[0], 10)
	}
	return "orders"
}
