package rollup

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

// Book is whose sums, and of when.
type Book struct {
	VendorID, WarehouseID int64
	Day                   time.Time
}

// replay turns history into sums. Each is booked on the local day that it happened, so a day that is over never changes.
type replay struct {
	zones map[int64]string
	post  func(Book, Cell, Sum)

	// These narrow what is read.
	warehouses []int64 // nil: all
	vendorID   int64   // 0: all
	skipsLines bool
}

// happening is an event that counts, with its order.
type happening struct {
	kind                           model.EventKind
	at, placedAt                   time.Time
	creditNote                     string
	orderID, warehouseID, vendorID int64
	net                            int64
	lines                          []int64 // product, units and amount, in turn
}

// run posts what happened after one position, up to another.
func (r replay) run(ctx context.Context, tx *db.Tx, from, to position) error {
	var returns []happening
	// The subqueries reach each order by key, whatever the planner takes the range to hold.
	err := db.Each(ctx, tx, func(row pgx.CollectableRow) error {
		var h happening
		if err := row.Scan((*string)(&h.kind), &h.at, &h.creditNote, &h.orderID, &h.warehouseID, &h.vendorID, &h.placedAt, &h.net, &h.lines); err != nil {
			return err
		}
		if h.kind == model.EventPartReturned || h.kind == model.EventReturned {
			returns = append(returns, h)
			return nil
		}
		return r.book(h)
	}, `SELECT kind, CASE kind WHEN 'placed' THEN placed_at ELSE at END, coalesce(detail ->> 'reference', ''),
			order_id, warehouse_id, coalesce(vendor_id, 0), placed_at, net,
			CASE WHEN kind IN ('placed', 'cancelled') AND NOT $7 THEN
				(SELECT array_agg(ARRAY[product_id, units, line_net(units, price, discount)]) FROM order_lines l WHERE l.order_id = e.order_id) END
		FROM order_events e, LATERAL (SELECT warehouse_id, vendor_id, placed_at, net FROM orders WHERE id = e.order_id LIMIT 1) o
		WHERE (xid, e.id) > ($1, $2) AND (xid, e.id) <= ($3, $4) AND kind IN ('placed', 'ready', 'cancelled', 'part_returned', 'returned')
			AND coalesce(warehouse_id = ANY ($5), true) AND $6::bigint IN (0, vendor_id)`,
		from.Transaction, from.EventID, to.Transaction, to.EventID, r.warehouses, r.vendorID, r.skipsLines)
	if err != nil {
		return err
	}
	for some := range slices.Chunk(returns, 500) {
		if err := r.bookReturns(ctx, tx, some); err != nil {
			return err
		}
	}
	return r.bookShortages(ctx, tx, from.ShortagesBefore, to.ShortagesBefore)
}

func (r replay) book(h happening) error {
	zone, err := model.Zone(r.zones[h.warehouseID])
	if err != nil {
		return err
	}
	book := Book{h.vendorID, h.warehouseID, model.LocalDay(h.at, zone)}
	measure, placed, sign := Returned, int64(0), int64(-1)
	switch h.kind {
	case model.EventReady:
		r.post(book, cellOf(Waited, bucketOf(h.at.Sub(h.placedAt))), Sum{Count: 1})
		return nil
	case model.EventPlaced:
		measure, placed, sign = Placed, 1, 1
	case model.EventCancelled:
		measure = Cancelled
	default:
	}
	r.post(book, cellOf(measure, h.vendorID), Sum{1, h.net})
	r.post(book, cellOf(Hourly, int64(h.at.In(zone).Hour())), Sum{placed, sign * h.net})
	for line := range slices.Chunk(h.lines, 3) {
		r.post(book, cellOf(Sold, line[0]), Sum{sign * line[1], sign * line[2]})
	}
	return nil
}

// bookReturns values each return as its credit note does.
func (r replay) bookReturns(ctx context.Context, tx *db.Tx, returns []happening) error {
	read, err := orderlog.Read(ctx, tx, orderlog.Whole, db.Column(returns, func(h happening) int64 { return h.orderID })...)
	if err != nil {
		return err
	}
	for _, order := range read {
		for n, back := range order.Returns {
			i := slices.IndexFunc(returns, func(h happening) bool { return h.creditNote == back.CreditNote })
			if i < 0 {
				continue
			}
			h := returns[i]
			h.net = 0
			for _, line := range order.CreditLines(n) {
				h.net, h.lines = h.net+line.Amount, append(h.lines, line.ProductID, line.Units, line.Amount)
			}
			if err := r.book(h); err != nil {
				return err
			}
		}
	}
	return nil
}

// bookShortages posts, for each shop, product and day, the most that was refused less what the shop then ordered that day.
// An order that it failed to amend counts as ordered; one that it did amend that day counts through its replacement.
func (r replay) bookShortages(ctx context.Context, tx *db.Tx, from, before time.Time) error {
	return db.Each(ctx, tx, func(row pgx.CollectableRow) error {
		var book Book
		var product int64
		var lost Sum
		if err := row.Scan(&book.VendorID, &book.WarehouseID, &book.Day, &product, &lost.Count, &lost.Amount); err != nil {
			return err
		}
		r.post(book, cellOf(Lost, product), lost)
		return nil
	}, `SELECT vendor_id, warehouse_id, day, product_id, units - bought, round(net::numeric * (units - bought) / units)::bigint
		FROM (
			SELECT DISTINCT ON (day, shop_id, product_id) *, min(drawn_id) OVER attempts AS first_id, array_agg(amends_id) OVER attempts AS amended
			FROM shortages WHERE day >= $1 AND day < $2
			WINDOW attempts AS (PARTITION BY day, shop_id, product_id) ORDER BY day, shop_id, product_id, units DESC) s,
		LATERAL (
			SELECT coalesce(sum((SELECT units FROM order_lines l WHERE (l.order_id, l.product_id) = (o.id, s.product_id))), 0)::bigint AS bought
			FROM (
				SELECT id FROM orders WHERE (shop_id, id) > (s.shop_id, first_id) AND shop_id <= s.shop_id AND placed_at < day_ends
				UNION SELECT unnest(amended)) o
			WHERE (SELECT placed_at < day_ends FROM orders WHERE replaces_id = o.id) IS NOT true) b
		WHERE units > bought AND coalesce(warehouse_id = ANY ($3), true) AND $4::bigint IN (0, vendor_id)`,
		from, before, r.warehouses, r.vendorID)
}
