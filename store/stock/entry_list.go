package stock

import (
	"context"
	"strconv"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// EntryLine is what an entry did to one item.
type EntryLine struct {
	Item
	Place
	Country string
	Name    string
	Delta   int64
	Counted *int64 // what a count found on the shelf
}

const defaultPage, maxPage = 50, 2000

func pageSize(asked int) int {
	if asked <= 0 {
		return defaultPage
	}
	return min(asked, maxPage)
}

// selectEntries reads the entries of a subquery, with their warehouses w and destinations d.
func selectEntries(entries string) string {
	return `
		SELECT e.id, e.at, e.kind, w.id, w.code, w.time_zone, w.country, coalesce(d.id, 0), coalesce(d.code, ''),
			coalesce((SELECT name FROM users WHERE id = e.actor_id), ''), e.note, coalesce(e.reverses_id, 0),
			CASE WHEN last.depth % 2 = 1 THEN last.id ELSE 0 END, l.products, l.delta
		FROM (` + entries + `) e JOIN warehouses w ON w.id = e.warehouse_id LEFT JOIN warehouses d ON d.id = e.destination_id,
			LATERAL (` + lastOfChain + `) last,
			LATERAL (SELECT count(*) AS products, sum(delta)::bigint AS delta FROM stock_entry_lines WHERE entry_id = e.id AND warehouse_id = w.id) l `
}

// Entry returns an entry of a warehouse in the actor's country, with its lines.
func (s *Stock) Entry(ctx context.Context, actor model.Actor, id int64) (Entry, []EntryLine, error) {
	if err := actor.Require(model.ReadWarehouse); err != nil {
		return Entry{}, nil, err
	}
	return readEntry(ctx, s.db, actor, id)
}

func readEntry(ctx context.Context, q db.Querier, actor model.Actor, id int64) (Entry, []EntryLine, error) {
	entry, found, err := db.First[Entry](ctx, q,
		selectEntries(`SELECT * FROM stock_entries WHERE id = $1`)+`WHERE $2 IN ('', w.country, d.country)`, id, actor.Country)
	if err != nil {
		return Entry{}, nil, err
	}
	if !found {
		return Entry{}, nil, model.NotFound("error.not_found")
	}
	lines, err := db.All[EntryLine](ctx, q, `
		SELECT w.id, p.id, w.code, p.sku, w.country, p.name, delta, counted
		FROM stock_entry_lines JOIN warehouses w ON w.id = warehouse_id JOIN products p ON p.id = product_id WHERE entry_id = $1 ORDER BY position`, id)
	return entry, lines, err
}

// Entries lists what was entered in a warehouse or transferred to it, newest first. next is the before of the page that follows, or zero.
func (s *Stock) Entries(ctx context.Context, actor model.Actor, warehouseID, before int64, limit int) (entries []Entry, next int64, err error) {
	if err := s.checkWarehouse(ctx, actor, warehouseID); err != nil {
		return nil, 0, err
	}
	limit = pageSize(limit)
	page := ` ORDER BY id DESC LIMIT ` + strconv.Itoa(limit+1)
	entries, err = db.All[Entry](ctx, s.db, selectEntries(`
		(SELECT * FROM stock_entries WHERE warehouse_id = $1 AND id <= $2`+page+`)
		UNION ALL (SELECT * FROM stock_entries WHERE destination_id = $1 AND id <= $2`+page+`)`+page)+`ORDER BY e.id DESC`, warehouseID, upTo(before))
	if len(entries) > limit {
		entries, next = entries[:limit], entries[limit-1].ID
	}
	return entries, next, err
}

// upTo is the highest id on the page that comes before an id, or on the first page if that is zero.
func upTo(before int64) int64 {
	if before <= 0 {
		return 1<<63 - 1
	}
	return before - 1
}

// checkWarehouse refuses whoever may not look inside a warehouse.
func (s *Stock) checkWarehouse(ctx context.Context, actor model.Actor, warehouseID int64) error {
	if err := actor.Require(model.ReadWarehouse); err != nil {
		return err
	}
	country, found, err := db.Value[string](ctx, s.db, `SELECT country FROM warehouses WHERE id = $1`, warehouseID)
	if err == nil && (!found || !actor.WorksIn(country)) {
		return model.NotFound("error.not_found")
	}
	return err
}
