package integrity

import (
	"context"
	"fmt"

	"surtido/store/internal/db"
	"surtido/store/model"
)

var stockChecks = []check{
	query("stock equals its movements", `
		SELECT format('%s in %s', p.sku, w.code)
		FROM stock s FULL JOIN (
			SELECT warehouse_id, product_id, sum(on_hand) AS on_hand, sum(reserved) AS reserved, sum(unshipped) AS unshipped
			FROM stock_movements GROUP BY 1, 2
		) m USING (warehouse_id, product_id)
		LEFT JOIN products p ON p.id = product_id LEFT JOIN warehouses w ON w.id = warehouse_id
		WHERE (coalesce(s.on_hand, 0), coalesce(s.reserved, 0)) <> (coalesce(m.on_hand, 0), coalesce(m.reserved, 0))
			OR coalesce(s.unshipped, 0) <> coalesce(m.unshipped, 0)
			OR s.reserved NOT BETWEEN 0 AND s.on_hand OR p.id IS NULL OR w.id IS NULL`),
	query("each order holds exactly its lines: reserved, then deducted, then shipped, and nothing once cancelled", `
		SELECT DISTINCT 'order ' || coalesce(order_id::text, 'none')
		FROM (
			SELECT o.id AS order_id, o.warehouse_id, l.product_id,
				CASE WHEN t.stage IN ('invoicing', 'stock') THEN 0 ELSE l.units END AS on_hand,
				CASE WHEN t.stage IN ('invoicing', 'stock') THEN -l.units ELSE 0 END AS reserved,
				CASE WHEN t.stage IN ('invoicing', 'stock') OR t.status IN ('shipped', 'delivered', 'returned') THEN 0 ELSE -l.units END AS unshipped
			FROM orders o JOIN order_states t ON t.order_id = o.id JOIN order_lines l ON l.order_id = o.id WHERE t.status <> 'cancelled'
			UNION ALL
			SELECT order_id, warehouse_id, product_id, on_hand, reserved, unshipped FROM stock_movements
			WHERE order_id IS NOT NULL AND kind NOT IN ('returned', 'written_off') OR reserved <> 0 AND NOT starts_with(kind, 'prize_') OR unshipped <> 0
		) owed GROUP BY order_id, warehouse_id, product_id HAVING sum(on_hand) <> 0 OR sum(reserved) <> 0 OR sum(unshipped) <> 0`),
}

var orderChecks = []check{
	{"each order's status follows from its events", func(ctx context.Context, tx *db.Tx, report func(string)) error {
		return staleStates(ctx, tx, "true", nil, func(order *model.Order) { report(fmt.Sprint("order ", order.ID)) })
	}},
	query("each order has its shop, warehouse, products, journal entry and first event", `
		SELECT DISTINCT 'order ' || coalesce(o.id, l.order_id)
		FROM orders o FULL JOIN order_lines l ON l.order_id = o.id
		LEFT JOIN shops s ON s.id = o.shop_id LEFT JOIN warehouses w ON w.id = o.warehouse_id LEFT JOIN products p ON p.id = l.product_id
		LEFT JOIN journal j ON j.id = o.journal_id LEFT JOIN order_events e ON e.order_id = o.id AND e.kind = 'placed'
		WHERE num_nulls(s.id, w.id, p.id, j.id, e.id) > 0`),
	query("stages ran in order, once, and never after a cancellation", `
		SELECT 'order ' || order_id FROM order_events WHERE kind IN ('placed', 'stage_done', 'ready', 'cancelled') GROUP BY order_id
		HAVING string_agg(kind || stage, ' ' ORDER BY id) !~ '^placed( stage_doneinvoicing( stage_donestock( stage_donedispatch( ready)?)?)?)?( cancelled)?$'`),
	query("a replaced order is cancelled", `
		SELECT 'order ' || o.replaces_id FROM orders o LEFT JOIN order_states t ON t.order_id = o.replaces_id
		WHERE o.replaces_id IS NOT NULL AND t.status IS DISTINCT FROM 'cancelled'`),
	query("every order has a destination", `
		SELECT 'order ' || t.order_id FROM order_states t
		LEFT JOIN outbox x ON x.subject_id = t.order_id
			AND x.work = CASE WHEN t.stage <> 'handover' THEN t.stage WHEN t.status = 'ready' THEN 'order.ready' ELSE 'release' END
		LEFT JOIN inbox_items i ON i.order_id = t.order_id AND i.closed_at IS NULL
		LEFT JOIN order_events e ON e.order_id = t.order_id AND e.kind = 'accepted'
		WHERE t.status IN ('preparing', 'in_review', 'ready') AND num_nonnulls(x.work, i.id, e.id) = 0`),
}

var documentChecks = []check{
	query("each series is numbered without gaps", `
		SELECT format('%s of warehouse %s', kind, warehouse_id) FROM document_series FULL JOIN (
			SELECT warehouse_id, kind, min(serial) AS lowest, max(serial) AS highest, count(*) AS n, count(DISTINCT serial) AS different
			FROM documents GROUP BY 1, 2) d USING (warehouse_id, kind)
		WHERE (lowest, highest, different, last) IS DISTINCT FROM (1, n, n, n)`),
}

var writePathChecks = []check{
	query("each person's write is judged or waiting to be", `
		SELECT 'journal entry ' || j.id FROM journal j LEFT JOIN verdicts v ON v.journal_id = j.id
		LEFT JOIN outbox x ON x.work = 'judge' AND x.subject_id = j.id WHERE j.actor_id IS NOT NULL AND v.proper IS NULL AND x.work IS NULL`),
	query("no order became ready before its write was judged proper", `
		SELECT 'order ' || o.id FROM orders o JOIN order_events e ON e.order_id = o.id AND e.kind = 'ready'
		LEFT JOIN verdicts v ON v.journal_id = o.journal_id WHERE o.session_id IS NOT NULL AND (v.proper AND v.at <= e.at) IS NOT true`),
	query("history is protected from change", `
		SELECT history FROM unnest(ARRAY['journal', 'verdicts', 'role_history', 'stock_movements', 'orders', 'order_lines', 'order_events',
			'documents', 'company_details', 'shop_details', 'credit_entries', 'credit_allocations', 'shortages', 'reconciliations',
			'inbox_events', 'stock_entries', 'stock_entry_lines', 'returns', 'return_lines', 'prizes']) history
		WHERE NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = history::regclass AND tgname = 'append_only' AND tgenabled <> 'D')`),
}
