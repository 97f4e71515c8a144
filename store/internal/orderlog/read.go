// Package orderlog reads orders and appends to their history. It keeps the projection in step.
package orderlog

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// From joins an order o to its state t, its shop s and its warehouse w.
const From = ` FROM orders o JOIN order_states t ON t.order_id = o.id
	JOIN shops s ON s.id = o.shop_id JOIN warehouses w ON w.id = o.warehouse_id `

// Escalated is true for an order o with an open item in the inbox.
const Escalated = `coalesce((SELECT true FROM inbox_items i WHERE i.order_id = o.id AND i.closed_at IS NULL), false)`

// Select begins a query whose rows Scan reads.
const Select = `
	SELECT o.id, s.id, coalesce(s.vendor_id, 0), w.country, s.code, s.name, s.blocked, o.terms_days, w.id, w.code, w.time_zone,
		coalesce(o.vendor_id, 0), coalesce(o.placed_by, 0), o.placed_at, o.journal_id, coalesce(o.session_id, 0),
		coalesce(o.replaces_id, 0), o.reference, o.currency, o.net, o.tax, t.status, t.stage, ` + Escalated + From

// Scan appends the order of a Select row, without its lines, documents and events.
func Scan(into *[]*model.Order) func(pgx.CollectableRow) error {
	return func(row pgx.CollectableRow) error {
		o := &model.Order{}
		*into = append(*into, o)
		return row.Scan(&o.ID, &o.ShopID, &o.VendorID, &o.Country, &o.ShopCode, &o.ShopName, &o.ShopBlocked, &o.TermsDays,
			&o.WarehouseID, &o.WarehouseCode, &o.TimeZone, &o.SellerID, &o.PlacedByID, &o.PlacedAt, &o.JournalID, &o.SessionID,
			&o.ReplacesID, &o.Reference, &o.Currency, &o.Net, &o.Tax, (*string)(&o.State.Status), (*string)(&o.State.Stage), &o.Escalated)
	}
}

// Parts says what to read besides an order's header.
type Parts uint8

// The parts.
const (
	Header Parts = 0
	Lines  Parts = 1 << iota
	History
	Whole = Lines | History
)

// Lock takes orders' locks in the order of their ids, and reads them.
func Lock(ctx context.Context, tx *db.Tx, parts Parts, ids ...int64) ([]*model.Order, error) {
	QueueLock(tx, ids)
	return Read(ctx, tx, parts, ids...)
}

// QueueLock takes orders' locks at the next flush.
func QueueLock(tx *db.Tx, ids []int64) {
	tx.Queue(`SELECT FROM order_states WHERE order_id = ANY ($1) ORDER BY order_id FOR NO KEY UPDATE`, ids)
}

// Get reads whole orders as they were at one moment.
func Get(ctx context.Context, d *db.DB, ids ...int64) (orders []*model.Order, err error) {
	err = d.Snapshot(ctx, func(tx *db.Tx) error {
		orders, err = Read(ctx, tx, Whole, ids...)
		return err
	})
	return orders, err
}

// Read reads the orders that exist, in the order of their ids, in one round trip.
func Read(ctx context.Context, tx *db.Tx, parts Parts, ids ...int64) ([]*model.Order, error) {
	var orders []*model.Order
	lines, documents, events := map[int64][]model.Line{}, map[int64][]model.Document{}, map[int64][]model.Event{}
	replacedBy := map[int64]int64{}

	tx.Each(Scan(&orders), Select+`WHERE o.id = ANY ($1) ORDER BY o.id`, ids)
	if parts&Lines != 0 {
		tx.Each(func(row pgx.CollectableRow) error {
			var id int64
			var l model.Line
			err := row.Scan(&id, &l.ProductID, &l.SKU, &l.Name, &l.Units, &l.Price, (*int32)(&l.TaxRate), &l.UnitsPerCase, (*int32)(&l.Discount))
			lines[id] = append(lines[id], l)
			return err
		}, `SELECT order_id, product_id, sku, name, units, price, tax_rate, units_per_case, discount
			FROM order_lines WHERE order_id = ANY ($1) ORDER BY position`, ids)
	}
	if parts&History != 0 {
		tx.Each(func(row pgx.CollectableRow) error {
			var id int64
			var d model.Document
			err := row.Scan(&id, &d.Kind, &d.Number, &d.IssuedAt, &d.Date, &d.Due, &d.Net, &d.Tax, &d.Reference)
			documents[id] = append(documents[id], d)
			return err
		}, `SELECT order_id, kind, number, issued_at, date, due, net, tax, reference
			FROM documents WHERE order_id = ANY ($1) ORDER BY kind, serial`, ids)
		tx.Each(func(row pgx.CollectableRow) error {
			event, err := ScanEvent(row)
			events[event.OrderID] = append(events[event.OrderID], event)
			return err
		}, SelectEvents+` FROM order_events e WHERE order_id = ANY ($1) ORDER BY order_id, id`, ids)
		tx.Each(func(row pgx.CollectableRow) error {
			var old, replacement int64
			err := row.Scan(&old, &replacement)
			replacedBy[old] = replacement
			return err
		}, `SELECT replaces_id, id FROM orders WHERE replaces_id = ANY ($1)`, ids)
	}
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}
	for _, o := range orders {
		o.Lines, o.Documents, o.Events, o.ReplacedByID = lines[o.ID], documents[o.ID], events[o.ID], replacedBy[o.ID]
		if len(o.Events) > 0 {
			o.PlacedByName = o.Events[0].ActorName
		}
	}
	if err := readPrizes(ctx, tx, orders); err != nil {
		return nil, err
	}
	return orders, readReturns(ctx, tx, orders)
}

// SelectEvents lists the columns of order_events e that ScanEvent reads.
const SelectEvents = `
	SELECT e.order_id, e.id, e.at, e.kind, e.stage, e.attempt, coalesce(e.actor_id, 0),
		coalesce((SELECT name FROM users WHERE id = e.actor_id), ''), e.detail`

// ScanEvent reads a SelectEvents row, and any further columns into more.
func ScanEvent(row pgx.CollectableRow, more ...any) (e model.Event, err error) {
	var detail []byte
	columns := []any{&e.OrderID, &e.ID, &e.At, (*string)(&e.Kind), (*string)(&e.Stage), &e.Attempt, &e.ActorID, &e.ActorName, &detail}
	if err := row.Scan(append(columns, more...)...); err != nil || detail == nil {
		return e, err
	}
	return e, json.Unmarshal(detail, &e.Detail)
}
