package stock

import (
	"context"

	"surtido/store/internal/db"
)

// notCountedSince leaves out the changes of a write that someone else's later count has already put right.
// A count that is reversed, or that security is reversing, doesn't stand. The items must be locked.
func (c changes) notCountedSince(ctx context.Context, tx *db.Tx, journalID int64) (left changes, _ error) {
	warehouses, products := columns(c.items())
	// A shelf count that agrees with the books moves nothing, so those are read from their entries.
	recounted, err := db.Values[bool](ctx, tx, `
		SELECT EXISTS (
			SELECT FROM (
				SELECT m.journal_id FROM stock_movements m
				WHERE m.warehouse_id = i.warehouse AND m.product_id = i.product AND m.id > own.id AND m.kind = 'counted'
					AND NOT EXISTS (SELECT FROM stock_entries WHERE journal_id = m.journal_id)
				UNION ALL
				SELECT e.journal_id FROM stock_entries e JOIN stock_entry_lines l ON l.entry_id = e.id, LATERAL (`+lastOfChain+`) last
				WHERE e.warehouse_id = i.warehouse AND l.product_id = i.product AND e.kind = 'counted' AND e.at > own.at AND last.depth % 2 = 0
			) later JOIN journal j ON j.id = later.journal_id
			WHERE j.actor_id IS DISTINCT FROM (SELECT actor_id FROM journal WHERE id = $3)
				AND NOT EXISTS (SELECT FROM reactions WHERE journal_id = j.id AND closed_at IS NULL))
		FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY i (warehouse, product, position)
		LEFT JOIN LATERAL (
			SELECT id, at FROM stock_movements WHERE warehouse_id = i.warehouse AND product_id = i.product AND journal_id = $3
			ORDER BY id DESC LIMIT 1) own ON true
		ORDER BY i.position`, warehouses, products, journalID)
	for i, stands := range recounted {
		if !stands {
			left.Changes = append(left.Changes, c.Changes[i])
		}
	}
	return left, err
}
