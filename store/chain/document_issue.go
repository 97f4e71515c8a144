package chain

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/store/credit"
	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

// issuing makes the effect that gives each order the next document of its warehouse's series.
func issuing(kind model.DocumentKind) func(context.Context, *db.Tx, []*model.Order, map[int64]string) error {
	return func(ctx context.Context, tx *db.Tx, orders []*model.Order, references map[int64]string) error {
		return issue(ctx, tx, kind, orders, func(o *model.Order, d *model.Document) { d.Reference = references[o.ID] })
	}
}

// Credit gives each locked order a credit note for part of it, as the last of its Documents. Their shops and stock are locked first.
func Credit(ctx context.Context, tx *db.Tx, orders []*model.Order, amounts map[int64]model.Totals) error {
	return issue(ctx, tx, model.CreditNote, orders, func(o *model.Order, d *model.Document) { d.Net, d.Tax = amounts[o.ID].Net, amounts[o.ID].Tax })
}

// issue is the one routine that numbers documents. Each is for the whole of its order unless complete says otherwise.
func issue(ctx context.Context, tx *db.Tx, kind model.DocumentKind, orders []*model.Order, complete func(*model.Order, *model.Document)) error {
	warehouses := db.Column(orders, func(o *model.Order) int64 { return o.WarehouseID })
	last := map[int64]int64{}
	var now time.Time // read under the series' locks, so that dates never run backwards in a series
	tx.Each(func(row pgx.CollectableRow) error {
		var warehouse, before int64
		err := row.Scan(&warehouse, &before, &now)
		last[warehouse] = before
		return err
	}, `WITH needed AS (SELECT warehouse_id, count(*) AS n FROM unnest($2::bigint[]) warehouse_id GROUP BY 1),
			taken AS (
				INSERT INTO document_series AS s (warehouse_id, kind, last) SELECT warehouse_id, $1, n FROM needed ORDER BY 1
				ON CONFLICT (warehouse_id, kind) DO UPDATE SET last = s.last + excluded.last
				RETURNING warehouse_id, last, clock_timestamp() AS at)
			SELECT warehouse_id, last - n, at FROM taken JOIN needed USING (warehouse_id) ORDER BY at`, kind, warehouses)
	if err := tx.Flush(ctx); err != nil {
		return err
	}

	documents, serials := make([]model.Document, len(orders)), make([]int64, len(orders))
	for i, order := range orders {
		document, err := model.NewDocument(kind, order, now)
		if err != nil {
			return err
		}
		last[order.WarehouseID]++
		serials[i] = last[order.WarehouseID]
		document.Number = kind.Number(order.WarehouseCode, serials[i])
		complete(order, &document)
		documents[i], order.Documents = document, append(order.Documents, document)
	}
	tx.Queue(`
			INSERT INTO documents (kind, issued_at, order_id, warehouse_id, serial, number, date, due, net, tax, reference,
				company_details_id, shop_details_id)
			SELECT $1::text, $2, order_id, warehouse_id, serial, number, date, due, net, tax, reference,
				CASE WHEN $1 <> 'dispatch_order' THEN (SELECT id FROM company_details WHERE country = d.country ORDER BY id DESC LIMIT 1) END,
				CASE WHEN $1 = 'invoice' THEN (SELECT id FROM shop_details WHERE shop_id = d.shop_id ORDER BY id DESC LIMIT 1) END
			FROM unnest($3::bigint[], $4::bigint[], $5::bigint[], $6::text[], $7::date[], $8::date[], $9::bigint[], $10::bigint[],
				$11::text[], $12::text[], $13::bigint[]) d (order_id, warehouse_id, serial, number, date, due, net, tax, reference, country, shop_id)`,
		kind, now, orderlog.IDs(orders), warehouses, serials,
		db.Column(documents, func(d model.Document) string { return d.Number }),
		db.Column(documents, func(d model.Document) time.Time { return d.Date }),
		db.Column(documents, func(d model.Document) time.Time { return d.Due }),
		db.Column(documents, func(d model.Document) int64 { return d.Net }),
		db.Column(documents, func(d model.Document) int64 { return d.Tax }),
		db.Column(documents, func(d model.Document) string { return d.Reference }),
		db.Column(orders, func(o *model.Order) string { return o.Country }),
		db.Column(orders, func(o *model.Order) int64 { return o.ShopID }))
	return credit.Issued(ctx, tx, orders)
}
