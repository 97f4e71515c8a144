package integrity

import (
	"context"

	"surtido/store/credit"
	"surtido/store/internal/db"
)

var creditChecks = []check{
	query("each shop's debts follow from its history", `SELECT 'shop ' || shop_id FROM (`+credit.Drifted+`) drifted WHERE shop_id IS NOT NULL`),
	query("each shop's open items add up to its orders and its entries", `
		SELECT 'shop ' || shop_id FROM (
			SELECT shop_id, net + tax AS amount FROM orders o JOIN order_states t ON t.order_id = o.id WHERE t.status <> 'cancelled' OR t.stage <> 'invoicing'
			UNION ALL SELECT shop_id, amount FROM credit_entries
			UNION ALL SELECT shop_id, -owed FROM debts
			UNION ALL SELECT o.shop_id, -net - tax FROM orders o JOIN order_states t ON t.order_id = o.id LEFT JOIN debts d ON d.order_id = o.id
				WHERE t.status <> 'cancelled' AND d.owed IS NULL
		) account GROUP BY shop_id HAVING sum(amount) <> 0`),
	query("no debt is overpaid, no payment overspent, and a reversed entry neither pays nor is paid", `
		SELECT CASE WHEN d.order_id = 0 THEN 'account entry ' || d.entry_id ELSE 'order ' || d.order_id END
		FROM debts d LEFT JOIN credit_entries e ON e.id = d.entry_id LEFT JOIN credit_entries r ON r.reverses_id = d.entry_id
		WHERE CASE WHEN e.id IS NULL THEN d.owed < 0 ELSE d.owed NOT BETWEEN SYMMETRIC 0 AND e.amount + coalesce(r.amount, 0) END`),
	query("a payment goes only to its own shop's debts, and no more is taken back than was put", `
		SELECT 'account entry ' || a.source_id FROM (
			SELECT source_id, order_id, entry_id, sum(amount) AS amount FROM credit_allocations GROUP BY 1, 2, 3) a
		LEFT JOIN credit_entries e ON e.id = a.source_id LEFT JOIN debts d ON (d.order_id, d.entry_id) = (a.order_id, a.entry_id)
		WHERE a.amount < 0 OR (e.shop_id = d.shop_id) IS NOT true`),
	query("a reversal in an account is the opposite of its entry", `
		SELECT 'account entry ' || r.id FROM credit_entries r LEFT JOIN credit_entries e ON e.id = r.reverses_id
		WHERE r.reverses_id IS NOT NULL AND ((r.shop_id, r.amount) = (e.shop_id, -e.amount) AND (r.kind = 'reversal') <> (e.kind = 'reversal')) IS NOT true`),
	query("each credit note is in its shop's account, once", `
		SELECT number FROM (
			SELECT d.number, o.shop_id, d.net + d.tax AS amount, 1 AS n FROM documents d JOIN orders o ON o.id = d.order_id WHERE d.kind = 'credit_note'
			UNION ALL SELECT reference, shop_id, amount, -1 FROM credit_entries WHERE kind = 'credit_note'
		) notes GROUP BY number, shop_id HAVING sum(amount) <> 0 OR sum(n) <> 0`),
	query("only a delivered cash order is collected, and once", `
		SELECT 'order ' || e.order_id FROM credit_entries e LEFT JOIN credit_entries r ON r.reverses_id = e.id
		LEFT JOIN orders o ON o.id = e.order_id LEFT JOIN order_states t ON t.order_id = e.order_id
		WHERE e.kind = 'collection' AND r.id IS NULL GROUP BY e.order_id
		HAVING count(*) > 1 OR bool_and(o.terms_days = 0 AND t.status IN ('delivered', 'returned')) IS NOT true`),
}

// rebuildDebts takes all warehouses at once, since it locks only the shops that are wrong.
func (i *Integrity) rebuildDebts(ctx context.Context) (Rebuilt, error) {
	result := Rebuilt{Projection: "debts"}
	err := i.db.TransactBulk(ctx, func(tx *db.Tx) (err error) {
		result.Mended, err = credit.Rebuild(ctx, tx)
		return err
	})
	return result, err
}
