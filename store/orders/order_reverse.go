package orders

import (
	"context"
	"time"

	"surtido/store/chain"
	"surtido/store/credit"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

var reversed = model.EventDetail{Key: "cancelled.reversed"}

// undoPlacement cancels the order. If someone has cancelled or amended it since, their write stands.
func undoPlacement(ctx context.Context, tx *db.Tx, write gate.Undoing[any, written]) error {
	order, err := lockLatest(ctx, tx, write.Out.OrderID)
	if err != nil || order.State.Status == model.StatusCancelled {
		return err
	}
	if err := checkChangeable(order); err != nil {
		return err
	}
	return chain.Cancel(ctx, tx, order, 0, reversed)
}

// undoAmendment cancels the replacement and restores the original, unless someone has changed the replacement since.
func undoAmendment(ctx context.Context, tx *db.Tx, write gate.Undoing[any, written]) error {
	current, err := lockLatest(ctx, tx, write.Out.OrderID)
	if err != nil || current.State.Status == model.StatusCancelled {
		return err
	}
	if err := checkChangeable(current); err != nil {
		return err
	}
	restored, err := copyOf(ctx, tx, write.Out.Replaces, current)
	if err != nil {
		return err
	}
	if restored == nil {
		return chain.Cancel(ctx, tx, current, 0, reversed)
	}
	return exchange(ctx, tx, current, restored, 0, reversed)
}

func undoCancellation(ctx context.Context, tx *db.Tx, write gate.Undoing[any, written]) error {
	return Restore(ctx, tx, write.Out.OrderID)
}

// Restore is the inverse of a cancellation: a linked replacement at the frozen prices, with its prizes if they are still to be had.
func Restore(ctx context.Context, tx *db.Tx, orderID int64) error {
	orders, err := orderlog.Lock(ctx, tx, orderlog.History, orderID)
	if err != nil || orders[0].ReplacedByID != 0 {
		return err
	}
	restored, err := copyOf(ctx, tx, orderID, orders[0])
	if err != nil || restored == nil {
		return err
	}
	limits := credit.LockLimits(tx, restored.ShopID)
	levels, prizes, err := lockStock(ctx, tx, restored)
	if err != nil {
		return err
	}
	if err := limits.Check(restored, 0); err != nil {
		return err
	}
	if err := reserve(levels, restored); err != nil {
		return err
	}
	insert(tx, restored)
	prizes.Award(tx, levels, restored)
	return nil
}

// copyOf makes a new order like an old one. It keeps the old one's journal entry and session, so
// that it is no more cleared than the original was: restoring can't launder an improper order.
// An order whose own write security is undoing never comes back: the one that it amended does, or nil.
func copyOf(ctx context.Context, tx *db.Tx, originalID int64, replaces *model.Order) (*model.Order, error) {
	originalID, err := lastSound(ctx, tx, originalID)
	if err != nil || originalID == 0 {
		return nil, err
	}
	holdShops(tx, model.CodeKey(replaces.ShopCode))
	ids := newIDs(tx, 1)
	orders, err := orderlog.Read(ctx, tx, orderlog.Whole, originalID)
	if err != nil {
		return nil, err
	}
	order := orders[0]
	order.ID, order.ReplacesID, order.PlacedAt = (*ids)[0], replaces.ID, time.Now()
	order.PlacedByID, order.State, order.Escalated = 0, model.State{}, false
	order.Chances = order.Chances.Keeping(order.Prizes, model.PrizeFreed)
	order.Prizes, order.Documents, order.Events, order.ReplacedByID, order.PlacedByName = nil, nil, nil, 0, ""
	return order, nil
}

// lastSound goes back from an order, through amendments, to one whose write stands. It gives 0 if none does.
func lastSound(ctx context.Context, tx *db.Tx, orderID int64) (int64, error) {
	for orderID != 0 {
		made, undone, err := db.Value[written](ctx, tx, `
			SELECT j.result FROM orders o JOIN reactions r USING (journal_id) JOIN journal j ON j.id = journal_id
			WHERE o.id = $1 AND r.closed_at IS NULL`, orderID)
		if err != nil || !undone {
			return orderID, err
		}
		orderID = made.Replaces
	}
	return 0, nil
}

// lockLatest locks the order that now stands for a write: its own, or the last restored copy of it.
func lockLatest(ctx context.Context, tx *db.Tx, orderID int64) (*model.Order, error) {
	var latest *model.Order
	for orderID != 0 {
		orders, err := orderlog.Lock(ctx, tx, orderlog.Whole, orderID)
		if err != nil {
			return nil, err
		}
		if latest == nil || orders[0].JournalID == latest.JournalID {
			latest = orders[0]
		}
		orderID = orders[0].ReplacedByID
	}
	return latest, nil
}
