package stock

import (
	"context"
	"strings"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// ShelfCount is what someone found in a warehouse, while orders went on. Unlike a Count it includes
// the units that are deducted and not yet shipped, because they are still there.
type ShelfCount struct {
	Warehouse string
	Note      string
	Lines     []ShelfLine
}

// ShelfLine is what was found of one product.
type ShelfLine struct {
	Quantity
	// Mark is the Holding's, from when the line was opened.
	Mark int64
	// Settled says that the shelf was counted before anything that came in or went out after Mark.
	// Without it, such a line is refused with ShelfMoved, since nobody else can know.
	Settled bool
}

// ShelfMoved is the message key of that refusal. Its arguments are SKU, Moved (in units) and the current Mark.
const ShelfMoved = "stock.shelf_moved"

var countShelf = gate.Declare("stock.count_shelf", model.WriteStock, gate.Each(applyShelfCount), gate.UndoWith(undoEntry))

// CountShelf enters the difference between each line and the books, all or none, once for its key, and returns the entry's id.
func (s *Stock) CountShelf(ctx context.Context, actor model.Actor, key string, c ShelfCount) (int64, error) {
	c.Note = strings.TrimSpace(c.Note)
	made, err := countShelf.Do(ctx, s.db, actor, key, c)
	return made.EntryID, err
}

// shelf is an item as the books have it, and what has come in or gone out since a mark.
type shelf struct{ Units, Moved, Mark int64 }

func applyShelfCount(ctx context.Context, tx *db.Tx, write *gate.Write[ShelfCount, entered]) error {
	c := write.In
	if err := checkNote(c.Note, true); err != nil {
		return err
	}
	items, places, err := findAll(ctx, tx, write.Actor, c.Warehouse, db.Column(c.Lines, func(l ShelfLine) string { return l.SKU }))
	if err != nil {
		return err
	}
	sizes, err := caseSizes(ctx, tx, items)
	if err != nil {
		return err
	}
	levels := LockOrCreate(tx, items)
	shelves, err := readShelves(ctx, tx, items, db.Column(c.Lines, func(l ShelfLine) int64 { return l.Mark }))
	if err != nil {
		return err
	}
	var made changes
	var found []int64
	var refusals lineRefusals
	for i, line := range c.Lines {
		units, sku := line.total(sizes[i]), places[i].SKU
		switch now := shelves[i]; {
		case !line.within(false):
			refusals.add(model.Invalid("stock.bad_quantity", "Max", MaxUnits), sku)
		case now.Moved != 0 && !line.Settled:
			refusals.add(model.Conflict(ShelfMoved, "Moved", now.Moved, "Mark", now.Mark), sku)
		default:
			counted, err := propose(levels, items[i], places[i], units+now.Moved-now.Units)
			if model.IsKind(err, model.KindConflict) {
				err = model.Conflict("stock.count_below_orders", "SKU", sku, "Promised", now.Units-levels[items[i]].Available()-now.Moved)
			}
			made.Changes, found = append(made.Changes, counted), append(found, units)
			refusals.add(err, sku)
		}
	}
	if err := refusals.err(); err != nil {
		return err
	}
	write.Subject = "stock:" + places[0].Warehouse
	write.Out, err = record(ctx, tx, Entry{Kind: Counted, WarehouseID: items[0].WarehouseID, Note: c.Note}, write.Actor.ID, write.ID, made, found...)
	return err
}

// readShelves follows locked items from their marks. An item's movements are numbered under its lock, so none is missed.
// Reserving, deducting and cancelling leave the shelf as it is, and another count or its reversal only corrects the books.
func readShelves(ctx context.Context, tx *db.Tx, items []Item, marks []int64) ([]shelf, error) {
	warehouses, products := columns(items)
	return db.All[shelf](ctx, tx, `
		SELECT (SELECT on_hand + unshipped FROM stock WHERE warehouse_id = i.warehouse AND product_id = i.product), since.moved, since.mark
		FROM unnest($1::bigint[], $2::bigint[], $3::bigint[]) WITH ORDINALITY i (warehouse, product, mark, position),
		LATERAL (
			SELECT coalesce(sum(on_hand + unshipped) FILTER (WHERE kind <> 'counted' AND NOT (kind = 'reversed' AND EXISTS (
					SELECT FROM stock_entries r JOIN stock_entries e ON e.id = r.reverses_id WHERE r.journal_id = m.journal_id AND e.kind = 'counted'))), 0)::bigint AS moved,
				coalesce(max(id), i.mark) AS mark
			FROM stock_movements m WHERE warehouse_id = i.warehouse AND product_id = i.product AND id > i.mark) since
		ORDER BY position`, warehouses, products, marks)
}
