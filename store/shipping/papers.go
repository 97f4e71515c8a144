package shipping

import (
	"context"
	"slices"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Note is what travels with an order's goods.
type Note struct {
	*model.Order
	Address, Phone string
}

// Notes returns the dispatch notes of orders. There is none for an order that is cancelled, or that security hasn't cleared.
func (s *Shipping) Notes(ctx context.Context, actor model.Actor, ids []int64) ([]Note, error) {
	orders, err := s.printable(ctx, actor, ids, func(state model.State) bool { return state.Status == model.StatusReady || state.HasLeft() })
	if err != nil {
		return nil, err
	}
	shops, err := db.All[struct{ Address, Phone string }](ctx, s.db, `
		SELECT address, phone FROM unnest($1::bigint[]) WITH ORDINALITY asked (id, position) JOIN shops USING (id) ORDER BY position`,
		db.Column(orders, func(o *model.Order) int64 { return o.ShopID }))
	notes := make([]Note, len(shops))
	for i, shop := range shops {
		notes[i] = Note{orders[i], shop.Address, shop.Phone}
	}
	return notes, err
}

// Pick is all the units of one product that some orders need.
type Pick struct {
	model.Line
	Category string
	Orders   int
}

// PickingList is what to gather from the shelves of one warehouse for some ready orders.
type PickingList struct {
	Orders []*model.Order
	Picks  []Pick // by category and name
}

// PickingList adds up the lines of orders.
func (s *Shipping) PickingList(ctx context.Context, actor model.Actor, ids []int64) (list PickingList, err error) {
	if list.Orders, err = s.printable(ctx, actor, ids, func(state model.State) bool { return state.Status == model.StatusReady }); err != nil {
		return PickingList{}, err
	}
	if slices.ContainsFunc(list.Orders, func(o *model.Order) bool { return o.WarehouseID != list.Orders[0].WarehouseID }) {
		return PickingList{}, model.Invalid("shipping.mixed_warehouses")
	}
	list.Picks, err = db.All[Pick](ctx, s.db, `
		SELECT p.id, p.sku, p.name, l.units, 0, 0, p.units_per_case, 0, p.category, l.orders
		FROM (SELECT product_id, sum(units)::bigint AS units, count(*) AS orders FROM order_lines WHERE order_id = ANY ($1) GROUP BY 1) l
		JOIN products p ON p.id = l.product_id ORDER BY search_form(p.category), p.search, p.id`, ids)
	return list, err
}

func (s *Shipping) printable(ctx context.Context, actor model.Actor, ids []int64, allowed func(model.State) bool) ([]*model.Order, error) {
	orders, err := s.Orders(ctx, actor, ids...)
	for _, order := range orders {
		if !allowed(order.State) {
			return nil, refuseAsItStands(order)
		}
	}
	return orders, err
}
