package stock

import (
	"context"
	"strings"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Adjustment adds units to what is on hand, or takes them away.
type Adjustment struct {
	Place
	Delta  int64
	Reason string
}

var adjust = gate.Declare("stock.adjust", model.WriteStock, gate.Each(applyAdjustment), gate.UndoWith(undoEntry))

// Adjust makes an adjustment once for its key, and returns the level that it left.
func (s *Stock) Adjust(ctx context.Context, actor model.Actor, key string, a Adjustment) (Level, error) {
	a.Place, a.Reason = Place{model.CodeKey(a.Warehouse), model.CodeKey(a.SKU)}, strings.TrimSpace(a.Reason)
	made, err := adjust.Do(ctx, s.db, actor, key, a)
	if err != nil {
		return Level{}, err
	}
	return made.Changes[0].After, nil
}

func applyAdjustment(ctx context.Context, tx *db.Tx, write *gate.Write[Adjustment, changes]) error {
	a := write.In
	switch {
	case a.Delta == 0 || a.Delta < -MaxUnits || a.Delta > MaxUnits:
		return model.Invalid("stock.bad_delta", "Max", MaxUnits)
	case a.Reason == "":
		return model.Invalid("stock.reason_required")
	}
	if err := model.CheckText(a.Reason, model.MaxNoteLength); err != nil {
		return err
	}
	found, err := find(ctx, tx, write.Actor, []Place{a.Place})
	if err != nil {
		return err
	}
	if err := found[0].missing(a.Place, model.NotFound); err != nil {
		return err
	}
	item := found[0].Item
	levels := LockOrCreate(tx, []Item{item})
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	write.Prior, write.Subject = levels[item], "stock:"+a.Warehouse+"/"+a.SKU
	made, err := propose(levels, item, a.Place, a.Delta)
	if err != nil {
		return err
	}
	write.Out.Changes = []change{made}
	_, err = record(ctx, tx, Entry{Kind: Adjusted, WarehouseID: item.WarehouseID, Note: a.Reason}, write.Actor.ID, write.ID, write.Out)
	return err
}
