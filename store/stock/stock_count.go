package stock

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Count sets what is on hand.
type Count struct {
	Place
	Quantity int64
}

// Counts is a set of counts, made in one write.
type Counts struct {
	Counts []Count
	Note   string
	// Key, if set, makes a repeat give the first outcomes. Counting again would undo what was sold in between.
	Key string
}

// Outcome is what became of one Count.
type Outcome struct {
	Changed bool         `json:"changed,omitempty"`
	Refusal *model.Error `json:"refusal,omitempty"`
}

type counted struct {
	changes
	Outcomes []Outcome `json:"outcomes"`
}

var count = gate.Declare("stock.count", model.WriteStock, gate.Each(applyCounts), gate.UndoWith(undoChanges))

// Count makes each count that it can, and says what became of each. A rehearsal changes nothing.
func (s *Stock) Count(ctx context.Context, actor model.Actor, counts Counts, rehearsal bool) ([]Outcome, error) {
	write := &gate.Write[Counts, counted]{Actor: actor, Key: counts.Key, In: counts}
	if rehearsal {
		_ = count.Rehearse(ctx, s.db, write) // The write keeps the error.
	} else {
		count.DoAll(ctx, s.db, write)
	}
	return write.Out.Outcomes, write.Err
}

func applyCounts(ctx context.Context, tx *db.Tx, write *gate.Write[Counts, counted]) error {
	counts := write.In.Counts
	found, err := find(ctx, tx, write.Actor, db.Column(counts, func(c Count) Place { return c.Place }))
	if err != nil {
		return err
	}
	outcomes := make([]Outcome, len(counts))
	var items []Item
	for i, c := range counts {
		outcomes[i].Refusal = model.AsError(found[i].missing(c.Place, model.Invalid))
		if c.Quantity < 0 || c.Quantity > MaxUnits {
			outcomes[i].Refusal = model.Invalid("stock.bad_quantity", "Max", MaxUnits)
		}
		if outcomes[i].Refusal == nil {
			items = append(items, found[i].Item)
		}
	}
	levels := LockOrCreate(tx, items)
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	for i, c := range counts {
		delta := c.Quantity - levels[found[i].Item].OnHand
		if outcomes[i].Refusal != nil || delta == 0 {
			continue
		}
		made, err := propose(levels, found[i].Item, c.Place, delta)
		if outcomes[i] = (Outcome{err == nil, model.AsError(err)}); err == nil {
			write.Out.Changes = append(write.Out.Changes, made)
		}
	}
	write.Out.Outcomes, write.Unchanged, write.Subject = outcomes, len(write.Out.Changes) == 0, "stock"
	write.Out.move(tx, Counted, write.ID, write.In.Note)
	return nil
}
