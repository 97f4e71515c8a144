package stock

import (
	"context"
	"fmt"
	"strings"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// MaxEntryLines is the most products in one entry. More belong in a file.
const MaxEntryLines = 500

// Entry is what a person wrote in the stock book: a receipt, an adjustment, a transfer, a count, or the reversal of one.
type Entry struct {
	ID            int64
	At            time.Time
	Kind          Kind
	WarehouseID   int64
	Warehouse     string
	TimeZone      string
	Country       string
	DestinationID int64 // of a transfer
	Destination   string
	ActorName     string
	Note          string
	ReversesID    int64
	ReversedByID  int64 // the reversal that is in force, if any
	Products      int64
	Delta         int64 // the sum of its changes in Warehouse
}

// EntryNumber writes an entry's id as people quote it: M-000042. It is empty for zero.
func EntryNumber(id int64) string {
	if id == 0 {
		return ""
	}
	return fmt.Sprintf("M-%06d", id)
}

// DeltaIn is the sum of the entry's changes in one of its warehouses.
func (e Entry) DeltaIn(warehouseID int64) int64 {
	if warehouseID == e.DestinationID {
		return -e.Delta
	}
	return e.Delta
}

// entered is what the journal keeps of an entry.
type entered struct {
	EntryID int64 `json:"entry_id"`
	changes
}

// record queues the movements of proposed changes, and writes them in the book. counted, if given, is parallel to them.
func record(ctx context.Context, tx *db.Tx, e Entry, actorID, journalID int64, made changes, counted ...int64) (entered, error) {
	made.move(tx, e.Kind, journalID, e.Note)
	warehouses, products := columns(made.items())
	id, _, err := db.Value[int64](ctx, tx, `
		WITH entry AS (
			INSERT INTO stock_entries (journal_id, kind, warehouse_id, destination_id, actor_id, note, reverses_id)
			VALUES ($1, $2, $3, nullif($4::bigint, 0), nullif($5::bigint, 0), $6, nullif($7::bigint, 0)) RETURNING id),
		lines AS (
			INSERT INTO stock_entry_lines (entry_id, warehouse_id, product_id, delta, counted, position)
			SELECT id, l.* FROM entry, unnest($8::bigint[], $9::bigint[], $10::bigint[], $11::bigint[]) WITH ORDINALITY l)
		SELECT id FROM entry`,
		journalID, e.Kind, e.WarehouseID, e.DestinationID, actorID, e.Note, e.ReversesID,
		warehouses, products, db.Column(made.Changes, func(c change) int64 { return c.Delta }), counted)
	return entered{id, made}, err
}

func checkNote(note string, required bool) error {
	if required && strings.TrimSpace(note) == "" {
		return model.Invalid("stock.reason_required")
	}
	return model.CheckText(note, model.MaxNoteLength)
}

// findAll finds the products of an entry in one warehouse. Each must exist, and come once.
func findAll(ctx context.Context, q db.Querier, actor model.Actor, warehouse string, skus []string) (items []Item, places []Place, _ error) {
	if len(skus) == 0 || len(skus) > MaxEntryLines {
		return nil, nil, model.Invalid("stock.bad_line_count", "Max", MaxEntryLines)
	}
	places = db.Column(skus, func(sku string) Place { return Place{model.CodeKey(warehouse), model.CodeKey(sku)} })
	found, err := find(ctx, q, actor, places)
	if err != nil {
		return nil, nil, err
	}
	seen := map[Item]bool{}
	for i, f := range found {
		if err := f.missing(places[i], model.Invalid); err != nil {
			return nil, nil, err
		}
		if seen[f.Item] {
			return nil, nil, model.Invalid("stock.repeated_product", "SKU", places[i].SKU)
		}
		items, seen[f.Item] = append(items, f.Item), true
	}
	return items, places, nil
}

// lineRefusals gathers what is wrong with the lines of an entry. Each detail names its SKU.
type lineRefusals []*model.Error

func (l *lineRefusals) add(err error, sku string) {
	if detail := model.AsError(err); detail != nil {
		detail.Args["SKU"] = sku
		*l = append(*l, detail)
	}
}

func (l lineRefusals) err() error {
	if l == nil {
		return nil
	}
	return &model.Error{Kind: l[0].Kind, Key: "stock.lines_refused", Details: l}
}
