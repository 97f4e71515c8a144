package stock

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Minimum is the level at which an item is low, with the version of it that its editor saw.
type Minimum struct {
	Item
	Units   int64 `json:"minimum"`
	Version int64 `json:"version"`
}

var setMinimum = gate.Declare("stock.set_minimum", model.WriteStock, gate.Each(applyMinimum), gate.UndoWith(undoMinimum))

// SetMinimum changes an item's minimum, unless someone else has since its editor looked.
func (s *Stock) SetMinimum(ctx context.Context, actor model.Actor, m Minimum) error {
	if _, err := s.Holding(ctx, actor, m.Item); err != nil {
		return err
	}
	_, err := setMinimum.Do(ctx, s.db, actor, "", m)
	return err
}

func applyMinimum(ctx context.Context, tx *db.Tx, write *gate.Write[Minimum, Minimum]) error {
	m := write.In
	if m.Units < 0 || m.Units > MaxUnits {
		return model.Invalid("stock.bad_quantity", "Max", MaxUnits)
	}
	tx.Queue(`INSERT INTO stock_minimums VALUES ($1, $2, 0, 0) ON CONFLICT DO NOTHING`, m.WarehouseID, m.ProductID)
	prior, _, err := db.First[Minimum](ctx, tx, `
		SELECT warehouse_id, product_id, minimum, version FROM stock_minimums WHERE warehouse_id = $1 AND product_id = $2 FOR UPDATE`,
		m.WarehouseID, m.ProductID)
	if write.Unchanged = prior.Units == m.Units && prior.Version > 0; err != nil || write.Unchanged {
		return err
	}
	if prior.Version != m.Version {
		return model.Conflict("stock.minimum_changed", "Theirs", prior.Units, "Yours", m.Units)
	}
	m.Version++
	tx.Queue(`UPDATE stock_minimums SET minimum = $3, version = $4 WHERE warehouse_id = $1 AND product_id = $2`, m.WarehouseID, m.ProductID, m.Units, m.Version)
	write.Prior, write.Out, write.Subject = prior, m, "stock"
	return nil
}

// undoMinimum leaves alone a value that someone has set since.
func undoMinimum(_ context.Context, tx *db.Tx, write gate.Undoing[Minimum, Minimum]) error {
	tx.Queue(`UPDATE stock_minimums SET minimum = $4, version = version + 1 WHERE warehouse_id = $1 AND product_id = $2 AND minimum = $3`,
		write.Out.WarehouseID, write.Out.ProductID, write.Out.Units, write.Prior.Units)
	return nil
}
