package integrity

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/internal/rollup"
	"surtido/store/model"
	"surtido/store/stock"
)

// A projection mends the rows of one warehouse that differ from its history, and counts them.
type projection struct {
	name    string
	rebuild func(ctx context.Context, tx *db.Tx, warehouseID int64) (mended int64, err error)
}

var projections = []projection{
	{"order statuses", rebuildStates},
	{"stock", rebuildStock},
	{"document series", rebuildSeries},
}

// Rebuilt says how many rows of a projection differed from history.
type Rebuilt struct {
	Projection string
	Mended     int64
}

// Rebuild makes every projection agree with history. It sends nothing, and is safe while orders flow:
// each transaction takes one kind of lock in one warehouse, in the order that writers take them.
func (i *Integrity) Rebuild(ctx context.Context) ([]Rebuilt, error) {
	warehouses, err := db.Values[int64](ctx, i.db, `SELECT id FROM warehouses ORDER BY id`)
	if err != nil {
		return nil, err
	}
	results := make([]Rebuilt, len(projections))
	for n, p := range projections {
		results[n].Projection = p.name
		for _, warehouse := range warehouses {
			if err := i.db.TransactBulk(ctx, func(tx *db.Tx) error {
				tx.LimitLockWait(time.Minute)
				mended, err := p.rebuild(ctx, tx, warehouse)
				results[n].Mended += mended
				return err
			}); err != nil {
				return nil, fmt.Errorf("rebuilding %s: %w", p.name, err)
			}
		}
	}
	prizes, err := i.rebuildPrizes(ctx)
	if err != nil {
		return nil, fmt.Errorf("rebuilding prizes: %w", err)
	}
	debts, err := i.rebuildDebts(ctx)
	if err != nil {
		return nil, fmt.Errorf("rebuilding debts: %w", err)
	}
	rollups, err := rollup.Rebuild(ctx, i.db)
	if err != nil {
		return nil, fmt.Errorf("rebuilding the rollups: %w", err)
	}
	inbox, err := i.rebuildInbox(ctx)
	return append(results, prizes, debts, Rebuilt{"report rollups", rollups}, inbox), err
}

// staleStates replays the events of the orders o that meet a condition, and reports each
// whose stored state differs, with the right one.
func staleStates(ctx context.Context, tx *db.Tx, condition string, args []any, report func(*model.Order)) error {
	return db.Each(ctx, tx, func(row pgx.CollectableRow) error {
		var order model.Order
		var stored model.State
		var kinds, stages []string
		if err := row.Scan(&order.ID, (*string)(&stored.Status), (*string)(&stored.Stage), &kinds, &stages); err != nil {
			return err
		}
		for i, kind := range kinds {
			order.State = order.State.After(model.Event{Kind: model.EventKind(kind), Stage: model.Stage(stages[i])})
		}
		if order.State != stored {
			report(&order)
		}
		return nil
	}, `SELECT o.id, coalesce(min(t.status), ''), coalesce(min(t.stage), ''), array_agg(e.kind ORDER BY e.id), array_agg(e.stage ORDER BY e.id)
		FROM orders o JOIN order_events e ON e.order_id = o.id LEFT JOIN order_states t ON t.order_id = o.id
		WHERE `+condition+` GROUP BY o.id`, args...)
}

// rebuildStates locks only the orders that look wrong, and replays those again under their locks.
func rebuildStates(ctx context.Context, tx *db.Tx, warehouseID int64) (int64, error) {
	var suspects []int64
	var stale []*model.Order
	if err := staleStates(ctx, tx, "o.warehouse_id = $1", []any{warehouseID}, func(o *model.Order) { suspects = append(suspects, o.ID) }); err != nil {
		return 0, err
	}
	orderlog.QueueLock(tx, suspects)
	err := staleStates(ctx, tx, "o.id = ANY ($1)", []any{suspects}, func(o *model.Order) { stale = append(stale, o) })
	orderlog.SaveStates(tx, stale)
	return int64(len(stale)), err
}

// rebuildStock finds the rows that differ with no lock, and sums the movements of only those again under their locks.
func rebuildStock(ctx context.Context, tx *db.Tx, warehouseID int64) (int64, error) {
	suspects, err := db.Values[int64](ctx, tx, `
		SELECT product_id FROM (SELECT * FROM stock WHERE warehouse_id = $1) s FULL JOIN (
			SELECT product_id, sum(on_hand) AS on_hand, sum(reserved) AS reserved, sum(unshipped) AS unshipped
			FROM stock_movements WHERE warehouse_id = $1 GROUP BY 1
		) m USING (product_id)
		WHERE (coalesce(s.on_hand, 0), coalesce(s.reserved, 0)) <> (coalesce(m.on_hand, 0), coalesce(m.reserved, 0))
			OR coalesce(s.unshipped, 0) <> coalesce(m.unshipped, 0)`, warehouseID)
	if err != nil || len(suspects) == 0 {
		return 0, err
	}
	stock.LockOrCreate(tx, db.Column(suspects, func(id int64) stock.Item { return stock.Item{WarehouseID: warehouseID, ProductID: id} }))
	return db.Exec(ctx, tx, `
		UPDATE stock s SET (on_hand, reserved, unshipped) = (
			SELECT coalesce(sum(m.on_hand), 0), coalesce(sum(m.reserved), 0), coalesce(sum(m.unshipped), 0) FROM stock_movements m
			WHERE (m.warehouse_id, m.product_id) = (s.warehouse_id, s.product_id))
		WHERE warehouse_id = $1 AND product_id = ANY ($2)`, warehouseID, suspects)
}

func rebuildSeries(ctx context.Context, tx *db.Tx, warehouseID int64) (int64, error) {
	const issued = `SELECT kind, max(serial) AS last FROM documents WHERE warehouse_id = $1 GROUP BY 1`
	suspects, err := db.Values[string](ctx, tx, `
		SELECT kind FROM (SELECT * FROM document_series WHERE warehouse_id = $1) s FULL JOIN (`+issued+`) d USING (kind)
		WHERE s.last IS DISTINCT FROM d.last ORDER BY kind`, warehouseID)
	if err != nil || len(suspects) == 0 {
		return 0, err
	}
	tx.Queue(`INSERT INTO document_series AS s (warehouse_id, kind, last) SELECT $1, unnest($2::text[]), 0
		ON CONFLICT (warehouse_id, kind) DO UPDATE SET last = 0`, warehouseID, suspects)
	tx.Queue(`UPDATE document_series s SET last = d.last FROM (`+issued+`) d WHERE s.warehouse_id = $1 AND s.kind = d.kind AND s.kind = ANY ($2)`,
		warehouseID, suspects)
	tx.Queue(`DELETE FROM document_series WHERE warehouse_id = $1 AND last = 0`, warehouseID)
	return int64(len(suspects)), nil
}
