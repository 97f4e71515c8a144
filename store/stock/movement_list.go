package stock

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Balance is the three figures that a movement can change.
type Balance struct{ OnHand, Reserved, Unshipped int64 }

// Available is what can still be ordered.
func (b Balance) Available() int64 { return b.OnHand - b.Reserved }

// OnShelf is what is in the building.
func (b Balance) OnShelf() int64 { return b.OnHand + b.Unshipped }

// Moved is a movement in an item's history.
type Moved struct {
	ID        int64
	At        time.Time
	Kind      Kind
	Change    Balance
	After     Balance
	OrderID   int64
	EntryID   int64
	ActorName string
	Note      string
}

// Number is that of the movement's order or entry, if it has one.
func (m Moved) Number() string {
	if m.OrderID != 0 {
		return model.OrderNumber(m.OrderID)
	}
	return EntryNumber(m.EntryID)
}

// Cursor is where a page of history ends. The zero Cursor is before the first page, and after the last.
type Cursor struct {
	Before int64

	balance *Balance // saves adding up the later movements again
}

// History lists an item's movements, newest first, each with the level that it left.
func (s *Stock) History(ctx context.Context, actor model.Actor, item Item, from Cursor, limit int) (moved []Moved, next Cursor, err error) {
	if err := s.checkWarehouse(ctx, actor, item.WarehouseID); err != nil {
		return nil, Cursor{}, err
	}
	limit = pageSize(limit)
	var balances []Balance
	var rows []struct {
		ID   int64
		At   time.Time
		Kind Kind
		Balance
		OrderID, EntryID int64
		ActorName, Note  string
	}
	if err := s.db.Snapshot(ctx, func(tx *db.Tx) error {
		if from.balance == nil {
			db.Collect(tx, &balances, `
				SELECT coalesce(sum(on_hand), 0)::bigint, coalesce(sum(reserved), 0)::bigint, coalesce(sum(unshipped), 0)::bigint FROM (
					SELECT on_hand, reserved, unshipped FROM stock WHERE warehouse_id = $1 AND product_id = $2
					UNION ALL SELECT -on_hand, -reserved, -unshipped FROM stock_movements WHERE warehouse_id = $1 AND product_id = $2 AND id > $3) parts`,
				item.WarehouseID, item.ProductID, upTo(from.Before))
		} else {
			balances = append(balances, *from.balance)
		}
		db.Collect(tx, &rows, `
			SELECT id, at, kind, on_hand, reserved, unshipped, coalesce(order_id, 0),
				coalesce((SELECT id FROM stock_entries WHERE journal_id = m.journal_id), 0),
				coalesce((SELECT name FROM users WHERE id = (SELECT actor_id FROM journal WHERE id = m.journal_id)), ''), note
			FROM stock_movements m WHERE warehouse_id = $1 AND product_id = $2 AND id <= $3 ORDER BY id DESC LIMIT $4`,
			item.WarehouseID, item.ProductID, upTo(from.Before), limit+1)
		return nil
	}); err != nil {
		return nil, Cursor{}, err
	}
	balance := balances[0]
	for _, r := range rows[:min(limit, len(rows))] {
		moved = append(moved, Moved{r.ID, r.At, r.Kind, r.Balance, balance, r.OrderID, r.EntryID, r.ActorName, r.Note})
		balance = Balance{balance.OnHand - r.OnHand, balance.Reserved - r.Reserved, balance.Unshipped - r.Unshipped}
	}
	if len(rows) > limit {
		next = Cursor{rows[limit-1].ID, &balance}
	}
	return moved, next, nil
}
