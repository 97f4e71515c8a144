package rollup

import (
	"context"
	"time"

	"surtido/store/internal/db"
)

// Span is the local days from one to another, both included.
type Span struct{ From, To time.Time }

// Scope is which sums to read.
type Scope struct {
	Spans    map[int64]Span // by warehouse
	VendorID int64          // 0: everyone's
	Daily    bool           // otherwise a whole month may come as its first day, as it always may for Sold
	Products bool           // otherwise Sold may be left out
}

// stretch is a run of rows in the order of the table's key.
type stretch struct {
	warehouseID       int64
	products, monthly bool
	Span
}

// Read gives the folded sums and then those of what has happened since, so the total is exact. tx must be a snapshot.
// For each run of sums it asks into where they go.
func Read(ctx context.Context, tx *db.Tx, scope Scope, into func(warehouseID int64, day time.Time) func(Cell, Sum)) error {
	// Every row is reached by key, so a plan made for one size of table suits them all.
	tx.Queue(`SELECT set_config(name, 'off', true) FROM unnest(ARRAY['enable_seqscan', 'enable_bitmapscan']) name`)
	var stretches []stretch
	warehouses := []int64{}
	for id, span := range scope.Spans {
		warehouses = append(warehouses, id)
		stretches = append(stretches, stretch{warehouseID: id, Span: span}.split(!scope.Daily)...)
		if scope.Products && scope.VendorID == 0 {
			stretches = append(stretches, stretch{warehouseID: id, products: true, Span: span}.split(true)...)
		}
	}
	tx.Each(scanRows(func(key rowKey, packed []byte) error { return unpack(packed, into(key.WarehouseID, key.Start)) }), `
		SELECT r.* FROM unnest($2::bigint[], $3::boolean[], $4::boolean[], $5::date[], $6::date[]) s (warehouse_id, products, monthly, first, last),
		LATERAL (
			SELECT `+keyColumns+`, cells FROM rollups
			WHERE (vendor_id, warehouse_id, products, monthly) = ($1, s.warehouse_id, s.products, s.monthly) AND start BETWEEN first AND last
			OFFSET 0) r`,
		scope.VendorID, db.Column(stretches, func(s stretch) int64 { return s.warehouseID }),
		db.Column(stretches, func(s stretch) bool { return s.products }), db.Column(stretches, func(s stretch) bool { return s.monthly }),
		db.Column(stretches, func(s stretch) time.Time { return s.From }), db.Column(stretches, func(s stretch) time.Time { return s.To }))
	at, err := readProgress(ctx, tx)
	if err != nil {
		return err
	}
	return replay{
		zones: at.Zones, warehouses: warehouses, vendorID: scope.VendorID, skipsLines: !scope.Products,
		post: func(book Book, cell Cell, sum Sum) {
			if span := scope.Spans[book.WarehouseID]; !book.Day.Before(span.From) && !book.Day.After(span.To) {
				into(book.WarehouseID, book.Day)(cell, sum)
			}
		},
	}.run(ctx, tx, at.position, end)
}

// split cuts days into the whole months among them, if wanted, and the days on either side.
func (s stretch) split(months bool) []stretch {
	first, after := MonthOf(s.From.AddDate(0, 0, -1)).AddDate(0, 1, 0), MonthOf(s.To.AddDate(0, 0, 1))
	if !months || !first.Before(after) {
		return []stretch{s}
	}
	head, whole, tail := s, s, s
	head.To, tail.From = first.AddDate(0, 0, -1), after
	whole.monthly, whole.Span = true, Span{first, after.AddDate(0, 0, -1)}
	return []stretch{head, whole, tail}
}
