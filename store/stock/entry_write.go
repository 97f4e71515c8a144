package stock

import (
	"context"
	"slices"
	"strings"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// NewEntry is a receipt, an adjustment or a transfer of several products.
type NewEntry struct {
	Kind        Kind // Received, Adjusted or Transferred
	Warehouse   string
	Destination string // of a transfer
	Note        string // an adjustment needs one
	Lines       []Quantity
}

// Quantity is so much of a product. Only an adjustment's may be negative.
type Quantity struct {
	SKU          string
	Cases, Units int64
}

var enter = gate.Declare("stock.enter", model.WriteStock, gate.Each(applyEntry), gate.UndoWith(undoEntry))

// Enter makes all of an entry or none of it, once for its key, and returns its id.
func (s *Stock) Enter(ctx context.Context, actor model.Actor, key string, e NewEntry) (int64, error) {
	e.Note = strings.TrimSpace(e.Note)
	made, err := enter.Do(ctx, s.db, actor, key, e)
	return made.EntryID, err
}

func (e NewEntry) check() error {
	switch {
	case !slices.Contains([]Kind{Received, Adjusted, Transferred}, e.Kind):
		return model.NotFound("error.not_found")
	case e.Kind == Transferred && (model.CodeKey(e.Destination) == "" || model.CodeKey(e.Destination) == model.CodeKey(e.Warehouse)):
		return model.Invalid("stock.bad_destination")
	}
	return checkNote(e.Note, e.Kind == Adjusted)
}

func applyEntry(ctx context.Context, tx *db.Tx, write *gate.Write[NewEntry, entered]) error {
	e := write.In
	if err := e.check(); err != nil {
		return err
	}
	skus := db.Column(e.Lines, func(q Quantity) string { return q.SKU })
	items, places, err := findAll(ctx, tx, write.Actor, e.Warehouse, skus)
	if err != nil {
		return err
	}
	deltas, err := e.units(ctx, tx, items, places)
	if err != nil {
		return err
	}
	entry := Entry{Kind: e.Kind, WarehouseID: items[0].WarehouseID, Note: e.Note}
	if e.Kind == Transferred {
		arriving, there, err := findAll(ctx, tx, write.Actor, e.Destination, skus)
		if err != nil {
			return err
		}
		deltas = append(db.Column(deltas, func(units int64) int64 { return -units }), deltas...)
		items, places, entry.DestinationID = append(items, arriving...), append(places, there...), arriving[0].WarehouseID
	}
	levels := LockOrCreate(tx, items)
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	var made changes
	var refusals lineRefusals
	for i, item := range items {
		c, err := propose(levels, item, places[i], deltas[i])
		made.Changes = append(made.Changes, c)
		refusals.add(err, places[i].SKU)
	}
	if err := refusals.err(); err != nil {
		return err
	}
	write.Subject = "stock:" + places[0].Warehouse
	write.Out, err = record(ctx, tx, entry, write.Actor.ID, write.ID, made)
	return err
}

// units counts each line's cases in.
func (e NewEntry) units(ctx context.Context, tx *db.Tx, items []Item, places []Place) ([]int64, error) {
	units, err := caseSizes(ctx, tx, items)
	if err != nil {
		return nil, err
	}
	var refusals lineRefusals
	for i, line := range e.Lines {
		units[i] = line.total(units[i])
		if !line.within(e.Kind == Adjusted) || units[i] == 0 {
			refusals.add(model.Invalid("stock.bad_line", "SKU", places[i].SKU, "Max", MaxUnits), places[i].SKU)
		}
	}
	return units, refusals.err()
}

func (q Quantity) total(unitsPerCase int64) int64 { return q.Cases*unitsPerCase + q.Units }

func (q Quantity) within(mayBeNegative bool) bool {
	if mayBeNegative && q.Cases <= 0 && q.Units <= 0 {
		return min(q.Cases, q.Units) >= -MaxUnits
	}
	return min(q.Cases, q.Units) >= 0 && max(q.Cases, q.Units) <= MaxUnits
}

func caseSizes(ctx context.Context, q db.Querier, items []Item) ([]int64, error) {
	_, products := columns(items)
	return db.Values[int64](ctx, q, `
		SELECT (SELECT units_per_case FROM products WHERE id = asked.id) FROM unnest($1::bigint[]) WITH ORDINALITY asked (id, position)
		ORDER BY position`, products)
}
