// Package stock keeps what each warehouse holds: append-only movements, and their sums.
package stock

import (
	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
)

// Stock reads and changes stock.
type Stock struct{ db *db.DB }

// New makes a Stock.
func New(d *db.DB) *Stock { return &Stock{db: d} }

// Operations lists the writes that change stock directly.
func Operations() []gate.Declaration {
	return []gate.Declaration{adjust.Declaration, count.Declaration, enter.Declaration, countShelf.Declaration, reverse.Declaration, setMinimum.Declaration}
}

// MaxUnits is the most that a warehouse may hold of one product.
const MaxUnits = 1_000_000_000

// Item is a product in a warehouse.
type Item struct {
	WarehouseID int64 `json:"warehouse_id"`
	ProductID   int64 `json:"product_id"`
}

// Level is how much there is of an Item.
type Level struct {
	OnHand   int64 `json:"on_hand"`
	Reserved int64 `json:"reserved"`
}

// Available is what can still be ordered.
func (l Level) Available() int64 { return l.OnHand - l.Reserved }

// Levels holds the level of each item. One that was never stocked has none of anything.
type Levels map[Item]Level

// Apply changes the levels in memory, as Move will in the database.
func (levels Levels) Apply(movements ...Movement) {
	for _, m := range movements {
		level := levels[m.Item]
		levels[m.Item] = Level{level.OnHand + m.OnHand, level.Reserved + m.Reserved}
	}
}

// Kind says why stock moved.
type Kind string

// The kinds of movement.
const (
	Reserved Kind = "reserved"
	Released Kind = "released"
	Deducted Kind = "deducted"
	PutBack  Kind = "put_back"
	Adjusted Kind = "adjusted"
	Counted  Kind = "counted"
	Reversed Kind = "reversed"

	Received       Kind = "received"
	Transferred    Kind = "transferred"
	Shipped        Kind = "shipped"
	ShippingUndone Kind = "shipping_undone"
	Returned       Kind = "returned"
	WrittenOff     Kind = "written_off"
)

// Movement is a change of one item's level.
type Movement struct {
	Item
	Kind             Kind
	OnHand, Reserved int64
	Unshipped        int64 // deducted from what is on hand, but still in the building
	OrderID          int64
	JournalID        int64
	Note             string
}

const (
	selectLevels = `
		SELECT s.warehouse_id, s.product_id, s.on_hand, s.reserved
		FROM (SELECT DISTINCT * FROM unnest($1::bigint[], $2::bigint[])) i (warehouse_id, product_id)
		JOIN stock s USING (warehouse_id, product_id) ORDER BY 1, 2`
	lockLevels = selectLevels + ` FOR NO KEY UPDATE OF s`
)

// Hold is Lock for a caller who doesn't need the levels, and so no round trip.
func Hold(tx *db.Tx, items []Item) {
	if !tx.Rehearsal {
		warehouses, products := columns(items)
		tx.Queue(lockLevels, warehouses, products)
	}
}

// Lock queues the locking of items, sorted and in one pass. A transaction calls it once, with every
// item that it will move. The next flush fills the levels.
func Lock(tx *db.Tx, items []Item) Levels {
	levels, sql := make(Levels, len(items)), lockLevels
	if tx.Rehearsal {
		sql = selectLevels
	}
	warehouses, products := columns(items)
	tx.Each(func(row pgx.CollectableRow) error {
		var item Item
		var level Level
		err := row.Scan(&item.WarehouseID, &item.ProductID, &level.OnHand, &level.Reserved)
		levels[item] = level
		return err
	}, sql, warehouses, products)
	return levels
}

// LockOrCreate is Lock for items that may never have been stocked.
func LockOrCreate(tx *db.Tx, items []Item) Levels {
	if !tx.Rehearsal {
		warehouses, products := columns(items)
		tx.Queue(`INSERT INTO stock (warehouse_id, product_id) SELECT * FROM unnest($1::bigint[], $2::bigint[]) ORDER BY 1, 2
			ON CONFLICT DO NOTHING`, warehouses, products)
	}
	return Lock(tx, items)
}

// Move queues movements of locked items, with the change of their sums.
func Move(tx *db.Tx, movements []Movement) {
	if len(movements) == 0 {
		return
	}
	warehouses, products := columns(Items(movements))
	tx.Queue(`
		WITH moved AS (
			INSERT INTO stock_movements (warehouse_id, product_id, kind, on_hand, reserved, order_id, journal_id, note, unshipped)
			SELECT warehouse, product, kind, on_hand, reserved, nullif(order_id, 0), nullif(journal_id, 0), note, unshipped
			FROM unnest($1::bigint[], $2::bigint[], $3::text[], $4::bigint[], $5::bigint[], $6::bigint[], $7::bigint[], $8::text[], $9::bigint[])
				m (warehouse, product, kind, on_hand, reserved, order_id, journal_id, note, unshipped)
			RETURNING warehouse_id, product_id, on_hand, reserved, unshipped)
		UPDATE stock s SET on_hand = s.on_hand + m.on_hand, reserved = s.reserved + m.reserved, unshipped = s.unshipped + m.unshipped
		FROM (SELECT warehouse_id, product_id, sum(on_hand) AS on_hand, sum(reserved) AS reserved, sum(unshipped) AS unshipped
			FROM moved GROUP BY 1, 2) m
		WHERE (s.warehouse_id, s.product_id) = (m.warehouse_id, m.product_id)`,
		warehouses, products,
		db.Column(movements, func(m Movement) string { return string(m.Kind) }),
		db.Column(movements, func(m Movement) int64 { return m.OnHand }),
		db.Column(movements, func(m Movement) int64 { return m.Reserved }),
		db.Column(movements, func(m Movement) int64 { return m.OrderID }),
		db.Column(movements, func(m Movement) int64 { return m.JournalID }),
		db.Column(movements, func(m Movement) string { return m.Note }),
		db.Column(movements, func(m Movement) int64 { return m.Unshipped }))
}

// Items lists what the movements touch.
func Items(movements []Movement) []Item {
	return db.Column(movements, func(m Movement) Item { return m.Item })
}

func columns(items []Item) (warehouses, products []int64) {
	return db.Column(items, func(i Item) int64 { return i.WarehouseID }), db.Column(items, func(i Item) int64 { return i.ProductID })
}
