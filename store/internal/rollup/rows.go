package rollup

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"

	"surtido/store/internal/db"
)

// rowKey is the key of a row of rollups.
type rowKey struct {
	VendorID, WarehouseID int64
	Products, Monthly     bool
	Start                 time.Time
	Block                 int64
}

const keyColumns = `vendor_id, warehouse_id, products, monthly, start, block`

// A fold rewrites each row that it adds to, so a warehouse's products are cut by id into rows of a few kilobytes.
const productsInDayRow, productsInMonthRow = 2048, 256

// rowsOf names the rows that a sum goes to: the day's and the month's, of the warehouse and of the vendor.
// A vendor sells little enough for one row to hold everything.
func rowsOf(book Book, cell Cell, each func(rowKey)) {
	day := rowKey{WarehouseID: book.WarehouseID, Start: book.Day}
	month := rowKey{WarehouseID: book.WarehouseID, Start: MonthOf(book.Day), Monthly: true}
	if book.VendorID != 0 {
		for _, own := range [...]rowKey{day, month} {
			own.VendorID = book.VendorID
			each(own)
		}
	}
	if cell.Measure() == Sold {
		day.Products, day.Block = true, cell.ID()/productsInDayRow
		month.Products, month.Block = true, cell.ID()/productsInMonthRow
	}
	each(day)
	each(month)
}

// MonthOf is the first day of a day's month.
func MonthOf(day time.Time) time.Time { return day.AddDate(0, 0, 1-day.Day()) }

// scanRows reads keyColumns and cells. The bytes last only for the call.
func scanRows(each func(key rowKey, packed []byte) error) func(pgx.CollectableRow) error {
	var k rowKey
	var packed pgtype.DriverBytes
	return func(row pgx.CollectableRow) error {
		if err := row.Scan(&k.VendorID, &k.WarehouseID, &k.Products, &k.Monthly, &k.Start, &k.Block, &packed); err != nil {
			return err
		}
		return each(k, packed)
	}
}

// additions is what a fold adds to each row.
type additions map[rowKey]tally

func (a additions) post(book Book, cell Cell, sum Sum) {
	rowsOf(book, cell, func(key rowKey) {
		if a[key] == nil {
			a[key] = tally{}
		}
		a[key].add(cell, sum)
	})
}

// save adds the stored rows to these, and queues the result.
func (a additions) save(ctx context.Context, tx *db.Tx) error {
	if len(a) == 0 {
		return nil
	}
	keys := make([]rowKey, 0, len(a))
	for key := range a {
		keys = append(keys, key)
	}
	columns := []any{
		db.Column(keys, func(k rowKey) int64 { return k.VendorID }), db.Column(keys, func(k rowKey) int64 { return k.WarehouseID }),
		db.Column(keys, func(k rowKey) bool { return k.Products }), db.Column(keys, func(k rowKey) bool { return k.Monthly }),
		db.Column(keys, func(k rowKey) time.Time { return k.Start }), db.Column(keys, func(k rowKey) int64 { return k.Block }),
	}
	const arrays = `$1::bigint[], $2::bigint[], $3::boolean[], $4::boolean[], $5::date[], $6::bigint[]`
	if err := db.Each(ctx, tx, scanRows(func(key rowKey, packed []byte) error { return unpack(packed, a[key].add) }),
		// As a join, planned while the table is empty, it would read every row for each key.
		`SELECT r.* FROM unnest(`+arrays+`) asked (a, b, c, d, e, f),
		LATERAL (SELECT `+keyColumns+`, cells FROM rollups WHERE (`+keyColumns+`) = (a, b, c, d, e, f) LIMIT 1) r`, columns...); err != nil {
		return err
	}
	tx.Queue(`INSERT INTO rollups SELECT * FROM unnest(`+arrays+`, $7::bytea[]) ON CONFLICT (`+keyColumns+`) DO UPDATE SET cells = excluded.cells`,
		append(columns, db.Column(keys, func(k rowKey) []byte { return a[k].pack() }))...)
	return nil
}
