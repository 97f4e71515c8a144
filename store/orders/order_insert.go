package orders

import (
	"time"

	"surtido/store/chain"
	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
	"surtido/store/stock"
)

// insert queues orders whose stock is locked and checked, with their reservations, and starts their chains.
func insert(tx *db.Tx, orders ...*model.Order) {
	if len(orders) == 0 {
		return
	}
	number := func(pick func(*model.Order) int64) []int64 { return db.Column(orders, pick) }
	tx.Queue(`
		INSERT INTO orders (id, shop_id, warehouse_id, vendor_id, placed_by, journal_id, session_id, replaces_id,
			net, tax, terms_days, placed_at, reference, currency)
		SELECT id, shop, warehouse, nullif(vendor, 0), nullif(placed_by, 0), journal, nullif(session, 0), nullif(replaces, 0),
			net, tax, terms, placed_at, reference, currency
		FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[], $7::bigint[], $8::bigint[],
			$9::bigint[], $10::bigint[], $11::bigint[], $12::timestamptz[], $13::text[], $14::text[])
			o (id, shop, warehouse, vendor, placed_by, journal, session, replaces, net, tax, terms, placed_at, reference, currency)`,
		orderlog.IDs(orders),
		number(func(o *model.Order) int64 { return o.ShopID }),
		number(func(o *model.Order) int64 { return o.WarehouseID }),
		number(func(o *model.Order) int64 { return o.SellerID }),
		number(func(o *model.Order) int64 { return o.PlacedByID }),
		number(func(o *model.Order) int64 { return o.JournalID }),
		number(func(o *model.Order) int64 { return o.SessionID }),
		number(func(o *model.Order) int64 { return o.ReplacesID }),
		number(func(o *model.Order) int64 { return o.Net }),
		number(func(o *model.Order) int64 { return o.Tax }),
		number(func(o *model.Order) int64 { return int64(o.TermsDays) }),
		db.Column(orders, func(o *model.Order) time.Time { return o.PlacedAt }),
		db.Column(orders, func(o *model.Order) string { return o.Reference }),
		db.Column(orders, func(o *model.Order) string { return o.Currency }))

	var log orderlog.Log
	var lines []model.Line
	var orderIDs, positions []int64
	for _, order := range orders {
		log.Add(order, model.Event{Kind: model.EventPlaced, ActorID: order.PlacedByID})
		for i, line := range order.Lines {
			lines, orderIDs, positions = append(lines, line), append(orderIDs, order.ID), append(positions, int64(i+1))
		}
	}
	tx.Queue(`
		INSERT INTO order_lines (order_id, position, product_id, units, units_per_case, price, tax_rate, discount, sku, name)
		SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[], $7::int[], $8::int[],
			$9::text[], $10::text[])`,
		orderIDs, positions,
		db.Column(lines, func(l model.Line) int64 { return l.ProductID }),
		db.Column(lines, func(l model.Line) int64 { return l.Units }),
		db.Column(lines, func(l model.Line) int64 { return l.UnitsPerCase }),
		db.Column(lines, func(l model.Line) int64 { return l.Price }),
		db.Column(lines, func(l model.Line) int32 { return int32(l.TaxRate) }),
		db.Column(lines, func(l model.Line) int32 { return int32(l.Discount) }),
		db.Column(lines, func(l model.Line) string { return l.SKU }),
		db.Column(lines, func(l model.Line) string { return l.Name }))
	log.Write(tx)
	stock.Move(tx, stock.ForOrders(stock.Reserved, orders...))
	chain.Start(tx, orders)
}
