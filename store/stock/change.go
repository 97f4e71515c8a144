package stock

import (
	"context"
	"slices"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// change is what the journal keeps of a direct change to one item.
type change struct {
	Item
	Place
	Delta int64 `json:"delta"`
	After Level `json:"after"`
}

type changes struct {
	Changes []change `json:"changes"`
}

// propose checks a change of what is on hand, and applies it to levels.
func propose(levels Levels, item Item, place Place, delta int64) (change, error) {
	level := levels[item]
	after := Level{level.OnHand + delta, level.Reserved}
	switch {
	case after.OnHand > MaxUnits:
		return change{}, model.Invalid("stock.too_many", "Max", MaxUnits)
	case after.Available() < 0:
		return change{}, model.Conflict("stock.below_reserved", "SKU", place.SKU, "Left", after.OnHand, "Reserved", level.Reserved)
	}
	levels[item] = after
	return change{item, place, delta, after}, nil
}

func (c changes) move(tx *db.Tx, kind Kind, journalID int64, note string) {
	var movements []Movement
	for _, made := range c.Changes {
		if made.Delta != 0 {
			movements = append(movements, Movement{Item: made.Item, Kind: kind, OnHand: made.Delta, JournalID: journalID, Note: note})
		}
	}
	Move(tx, movements)
}

func (c changes) items() []Item { return db.Column(c.Changes, func(c change) Item { return c.Item }) }

// opposite proposes the opposite deltas. It can't if the units that were added have since been sold.
func (c changes) opposite(levels Levels) (opposite changes, _ error) {
	for _, made := range slices.Backward(c.Changes) {
		undone, err := propose(levels, made.Item, made.Place, -made.Delta)
		if err != nil {
			return changes{}, err
		}
		opposite.Changes = append(opposite.Changes, undone)
	}
	slices.Reverse(opposite.Changes)
	return opposite, nil
}

func undoChanges(ctx context.Context, tx *db.Tx, write gate.Undoing[any, changes]) error {
	levels := Lock(tx, write.Out.items())
	left, err := write.Out.notCountedSince(ctx, tx, write.EntryID)
	if err != nil {
		return err
	}
	opposite, err := left.opposite(levels)
	opposite.move(tx, Reversed, write.ReversalID, "")
	return err
}
