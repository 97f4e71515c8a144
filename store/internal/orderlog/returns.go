package orderlog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Delivered is true for an order o whose delivery stands, whatever has come back since.
const Delivered = `(SELECT count(*) FILTER (WHERE kind = 'delivered') > count(*) FILTER (WHERE kind = 'delivery_undone')
	FROM order_events WHERE order_id = o.id)`

// readReturns asks only about orders whose events tell of a return, so the chain never pays for it.
func readReturns(ctx context.Context, tx *db.Tx, orders []*model.Order) error {
	var ids []int64
	byID := map[int64]*model.Order{}
	for _, o := range orders {
		if o.Count(model.EventPartReturned, "")+o.Count(model.EventReturned, "") > 0 {
			ids, byID[o.ID] = append(ids, o.ID), o
		}
	}
	if ids == nil {
		return nil
	}
	return db.Each(ctx, tx, func(row pgx.CollectableRow) error {
		var id, position int64
		var r model.Return
		var l model.ReturnLine
		if err := row.Scan(&id, &r.At, &r.ActorName, &r.CreditNote, &r.Total,
			&position, &l.ProductID, &l.SKU, &l.Name, &l.Units, &l.WrittenOff, &l.Reason); err != nil {
			return err
		}
		o := byID[id]
		if position == 1 {
			o.Returns = append(o.Returns, r)
		}
		last := &o.Returns[len(o.Returns)-1]
		last.Lines = append(last.Lines, l)
		return nil
	}, `SELECT r.order_id, r.at, coalesce((SELECT name FROM users WHERE id = r.actor_id), ''), r.credit_note,
			(SELECT net + tax FROM documents WHERE number = r.credit_note), l.position, l.product_id, sold.sku, sold.name, l.units, l.written_off, l.reason
		FROM returns r JOIN return_lines l ON l.return_id = r.id,
			LATERAL (SELECT sku, name FROM order_lines WHERE order_id = r.order_id AND product_id = l.product_id LIMIT 1) sold
		WHERE r.order_id = ANY ($1) ORDER BY r.id, l.position`, ids)
}
