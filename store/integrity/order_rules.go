package integrity

import (
	"context"

	"surtido/store/internal/db"
)

// Rule names an invariant that can be checked for some orders alone.
type Rule string

// The rules.
const (
	RuleLines         Rule = "lines"
	RuleDocuments     Rule = "documents"
	RuleAmounts       Rule = "amounts"
	RuleDeductions    Rule = "deductions"
	RuleReturnedStock Rule = "returned_stock"
	RuleCreditNotes   Rule = "credit_notes"
)

type orderRule struct {
	rule           Rule
	invariant, sql string
}

// Each may read only the tables that someOrders narrows.
var orderRules = []orderRule{
	// Written apart from model.Price on purpose: it is the second opinion.
	{RuleLines, "each order's net and tax follow from its lines", `
		SELECT 'order ' || id FROM orders JOIN (
			SELECT order_id AS id, sum(net) AS net, sum(round(net * tax_rate / 10000)) AS tax
			FROM (SELECT order_id, tax_rate, sum(line_net(units, price, discount)) AS net FROM order_lines GROUP BY 1, 2) rates GROUP BY 1
		) l USING (id) WHERE (orders.net, orders.tax) <> (l.net, l.tax)`},
	{RuleDocuments, "each order has one document for each stage that issues one, and a credit note if cancelled", `
		SELECT 'order ' || order_id FROM order_states t FULL JOIN (
			SELECT order_id, count(*) FILTER (WHERE kind = 'invoice') AS invoices, count(*) FILTER (WHERE kind = 'dispatch_order') AS dispatches,
				count(*) FILTER (WHERE kind = 'credit_note') AS credits
			FROM documents d WHERE NOT EXISTS (SELECT FROM returns WHERE credit_note = d.number) GROUP BY 1) d USING (order_id)
		WHERE (coalesce(invoices, 0), coalesce(dispatches, 0), coalesce(credits, 0)) IS DISTINCT FROM
			((stage <> 'invoicing')::int, (stage = 'handover')::int, (stage <> 'invoicing' AND status = 'cancelled')::int)`},
	{RuleAmounts, "each document but a return's is for its order's amounts", `
		SELECT d.number FROM documents d JOIN orders o ON o.id = d.order_id LEFT JOIN returns r ON r.credit_note = d.number
		WHERE d.warehouse_id <> o.warehouse_id OR r.id IS NULL AND (d.net, d.tax) <> (o.net, o.tax)`},
	{RuleReturnedStock, "what came back is in stock or written off", `
		SELECT DISTINCT 'order ' || coalesce(order_id::text, 'none') FROM (` + returnedUnits + `) back FULL JOIN (
			SELECT order_id, warehouse_id, product_id, sum(on_hand) FILTER (WHERE kind = 'returned') AS units,
				coalesce(-sum(on_hand) FILTER (WHERE kind = 'written_off'), 0) AS written_off
			FROM stock_movements WHERE kind IN ('returned', 'written_off') GROUP BY 1, 2, 3) moved USING (order_id, warehouse_id, product_id)
		WHERE (back.units, back.written_off) IS DISTINCT FROM (moved.units, moved.written_off)`},
	// With the check that never more came back, this keeps credit notes within their invoice.
	{RuleCreditNotes, "the credit notes of an order's returns add up to the price of what came back", `
		SELECT 'order ' || order_id FROM (
			SELECT order_id, sum(net) AS net, sum(round(net * tax_rate / 10000)) AS tax FROM (
				SELECT order_id, tax_rate, sum(line_net(back.units::bigint, price, discount)) AS net
				FROM (` + returnedUnits + `) back JOIN order_lines USING (order_id, product_id) GROUP BY 1, 2) rates GROUP BY 1) owed
		FULL JOIN (
			SELECT r.order_id, sum(net) AS net, sum(tax) AS tax, min(least(net, tax)) AS lowest
			FROM returns r JOIN documents d ON d.number = r.credit_note GROUP BY 1) credited USING (order_id)
		WHERE (owed.net, owed.tax) IS DISTINCT FROM (credited.net, credited.tax) OR lowest < 0`},
	{RuleDeductions, "each order past the stock stage has had exactly its lines deducted, unless cancelled", `
		SELECT DISTINCT 'order ' || order_id FROM (
			SELECT o.id AS order_id, o.warehouse_id, l.product_id, l.units
			FROM orders o JOIN order_states t ON t.order_id = o.id JOIN order_lines l ON l.order_id = o.id
			WHERE t.status <> 'cancelled' AND t.stage NOT IN ('invoicing', 'stock')
			UNION ALL
			SELECT order_id, warehouse_id, product_id, on_hand FROM stock_movements
			WHERE order_id IS NOT NULL AND on_hand <> 0 AND kind NOT IN ('returned', 'written_off')
		) owed GROUP BY order_id, warehouse_id, product_id HAVING sum(units) <> 0`},
}

func (r orderRule) check() check { return query(r.invariant, r.sql) }

// someOrders hides each table behind the rows of the orders in $1.
const someOrders = `
	WITH orders AS MATERIALIZED (SELECT * FROM orders WHERE id = ANY ($1)),
		order_states AS MATERIALIZED (SELECT * FROM order_states WHERE order_id = ANY ($1)),
		order_lines AS MATERIALIZED (SELECT * FROM order_lines WHERE order_id = ANY ($1)),
		documents AS MATERIALIZED (SELECT * FROM documents WHERE order_id = ANY ($1)),
		stock_movements AS MATERIALIZED (SELECT * FROM stock_movements WHERE order_id = ANY ($1) AND on_hand <> 0),
		returns AS MATERIALIZED (SELECT * FROM returns WHERE order_id = ANY ($1)),
		return_lines AS MATERIALIZED (SELECT * FROM return_lines WHERE return_id = ANY (ARRAY(SELECT id FROM returns))) `

// CheckOrders gives a finding, named by its Rule, for each rule that these orders break. tx must be a snapshot.
func CheckOrders(ctx context.Context, tx *db.Tx, ids []int64) ([]Finding, error) {
	tx.Queue(`SELECT set_config(name, 'off', true) FROM unnest(ARRAY['enable_seqscan', 'enable_nestloop']) name`)
	var findings []Finding
	for _, r := range orderRules {
		finding, err := query(string(r.rule), someOrders+r.sql, ids).run(ctx, tx)
		if err != nil {
			return nil, err
		}
		findings = append(findings, finding)
	}
	return Broken(findings), nil
}
