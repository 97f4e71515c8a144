package integrity

const returnedUnits = `
	SELECT r.order_id, r.warehouse_id, l.product_id, sum(l.units) AS units, coalesce(sum(l.units) FILTER (WHERE l.written_off), 0) AS written_off
	FROM returns r JOIN return_lines l ON l.return_id = r.id GROUP BY 1, 2, 3`

var warehouseChecks = []check{
	query("each stock entry made exactly its movements", `
		SELECT DISTINCT 'journal entry ' || coalesce(journal_id::text, 'none') FROM (
			SELECT e.journal_id, e.kind, l.warehouse_id, l.product_id, l.delta FROM stock_entries e JOIN stock_entry_lines l ON l.entry_id = e.id
			UNION ALL
			SELECT journal_id, kind, warehouse_id, product_id, -on_hand FROM stock_movements
			WHERE kind IN ('received', 'adjusted', 'transferred') OR kind IN ('counted', 'reversed') AND journal_id IN (SELECT journal_id FROM stock_entries)
		) owed GROUP BY journal_id, kind, warehouse_id, product_id HAVING sum(delta) <> 0`),
	query("a transfer neither makes nor loses units", `
		SELECT DISTINCT 'stock entry ' || e.id FROM stock_entries e JOIN stock_entry_lines l ON l.entry_id = e.id
		WHERE e.destination_id IS NOT NULL AND e.reverses_id IS NULL GROUP BY e.id, l.product_id HAVING sum(delta) <> 0`),
	query("a reversal is the opposite of its entry", `
		SELECT DISTINCT 'stock entry ' || id FROM (
			SELECT id, id AS entry_id FROM stock_entries WHERE reverses_id IS NOT NULL
			UNION ALL SELECT id, reverses_id FROM stock_entries WHERE reverses_id IS NOT NULL
		) pairs JOIN stock_entry_lines l USING (entry_id) GROUP BY id, warehouse_id, product_id
		-- Security's reversal has no line for an item that was counted in between.
		HAVING sum(delta) <> 0 AND (bool_or(entry_id = id) OR NOT EXISTS (
			SELECT FROM stock_entries r JOIN stock_entries e ON e.id = r.reverses_id WHERE r.id = pairs.id AND r.actor_id IS NULL AND (
				EXISTS (SELECT FROM stock_movements m
					WHERE m.warehouse_id = l.warehouse_id AND m.product_id = l.product_id AND m.kind = 'counted' AND m.at BETWEEN e.at AND r.at)
				OR EXISTS (SELECT FROM stock_entry_lines c WHERE c.entry_id BETWEEN e.id + 1 AND r.id
					AND c.warehouse_id = l.warehouse_id AND c.product_id = l.product_id AND c.counted IS NOT NULL))))`),
	query("orders ship once ready, and are delivered or returned once shipped", `
		SELECT 'order ' || order_id FROM (
			SELECT order_id, kind, coalesce(lag(kind) OVER (PARTITION BY order_id ORDER BY id), 'none') AS previous FROM order_events
			WHERE kind IN ('ready', 'cancelled', 'shipped', 'shipping_undone', 'delivered', 'delivery_undone', 'part_returned', 'returned')) steps
		WHERE NOT CASE kind
			WHEN 'ready' THEN previous = 'none'
			WHEN 'cancelled' THEN previous IN ('none', 'ready', 'shipping_undone')
			WHEN 'shipped' THEN previous IN ('ready', 'shipping_undone')
			WHEN 'shipping_undone' THEN previous IN ('shipped', 'delivery_undone')
			WHEN 'delivered' THEN previous IN ('shipped', 'delivery_undone', 'part_returned')
			WHEN 'delivery_undone' THEN previous IN ('delivered', 'part_returned')
			ELSE previous IN ('shipped', 'delivered', 'delivery_undone', 'part_returned') END`),
	query("each return has its lines, its credit note and its event", `
		SELECT 'order ' || coalesce(r.order_id, e.order_id) FROM returns r
		FULL JOIN (SELECT order_id, detail ->> 'reference' AS credit_note FROM order_events WHERE kind IN ('part_returned', 'returned')) e
			USING (order_id, credit_note)
		LEFT JOIN documents d ON d.number = r.credit_note AND d.order_id = r.order_id AND d.kind = 'credit_note'
		LEFT JOIN return_lines l ON l.return_id = r.id AND l.position = 1
		WHERE num_nulls(e.order_id, d.number, l.units) > 0`),
	query("never more came back than was sold, and all of it only if the order is returned", `
		SELECT 'order ' || order_id
		FROM (SELECT * FROM order_lines WHERE order_id IN (
			SELECT order_id FROM returns UNION SELECT order_id FROM order_states WHERE status = 'returned')) sold
		FULL JOIN (`+returnedUnits+`) back USING (order_id, product_id) JOIN order_states t USING (order_id)
		GROUP BY order_id, t.status
		HAVING bool_or(back.units > coalesce(sold.units, 0)) OR t.status NOT IN ('shipped', 'delivered', 'returned')
			OR bool_and(back.units IS NOT DISTINCT FROM sold.units) <> (t.status = 'returned')`),
}
