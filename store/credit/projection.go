package credit

import (
	"context"

	"surtido/store/internal/db"
)

// Drifted selects the shops whose rows of debts, or whose mark, don't follow from history.
// Only a cash invoice that nothing has touched may lack its row, and only above the mark.
const Drifted = `
	SELECT unnest(ARRAY[h.shop_id, d.shop_id]) AS shop_id FROM debts_from_history h FULL JOIN debts d USING (order_id, entry_id)
	LEFT JOIN orders o ON o.id = order_id
	WHERE CASE WHEN d.owed IS NULL THEN h.due IS NOT NULL OR h.owed <> o.net + o.tax
		ELSE (h.shop_id, h.due, h.owed) IS DISTINCT FROM (d.shop_id, d.due, d.owed) END
	UNION
	SELECT m.shop_id FROM debt_marks m JOIN orders o ON o.shop_id = m.shop_id AND o.id <= m.order_id
	JOIN order_states t ON t.order_id = o.id LEFT JOIN debts d ON d.order_id = o.id
	WHERE t.status <> 'cancelled' AND d.owed IS NULL
	UNION
	SELECT m.shop_id FROM debt_marks m LEFT JOIN orders o ON (o.shop_id, o.id) = (m.shop_id, m.order_id) WHERE o.id IS NULL`

// Rebuild works out afresh the accounts that have drifted, and counts them. It locks only their shops.
func Rebuild(ctx context.Context, tx *db.Tx) (int64, error) {
	shops, err := db.Values[int64](ctx, tx, `SELECT shop_id FROM (`+Drifted+`) drifted WHERE shop_id IS NOT NULL`)
	if err != nil || len(shops) == 0 {
		return 0, err
	}
	Lock(tx, shops...)
	tx.Queue(`DELETE FROM debt_marks WHERE shop_id = ANY ($1)`, shops)
	tx.Queue(`DELETE FROM debts WHERE shop_id = ANY ($1)`, shops)
	tx.Queue(projecting(`SELECT id, 0::bigint FROM orders WHERE shop_id = ANY ($1) UNION ALL SELECT 0, id FROM credit_entries WHERE shop_id = ANY ($1)`), shops)
	(&settlement{tx: tx, shops: shops}).listCashSales()
	return int64(len(shops)), nil
}
