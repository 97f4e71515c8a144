package orders

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

const shortageTimeout = 2 * time.Second

// shortage is a refusal for lack of stock, with the lines that were short.
type shortage struct {
	error
	order *model.Order
	lines []model.Line
}

func (s shortage) Unwrap() error { return s.error }

// noteShortage keeps what a refused request went without, for the report of lost sales. It runs after the request's
// own transaction, so that other orders neither share its cost nor wait for it. The refusal stands if it fails.
func (o *Orders) noteShortage(ctx context.Context, key string, refusal error) {
	short, ok := errors.AsType[shortage](refusal)
	if !ok {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), shortageTimeout)
	defer cancel()
	order := short.order
	if _, err := db.Exec(ctx, o.db, `
		INSERT INTO shortages (day, day_ends, shop_id, warehouse_id, vendor_id, drawn_id, amends_id, request, product_id, units, net)
		SELECT day, (day + 1)::timestamp AT TIME ZONE $2, $3, $4, $5, $6, $7, nullif($8, ''), l.*
		FROM date($1::timestamptz AT TIME ZONE $2) day, unnest($9::bigint[], $10::bigint[], $11::bigint[]) l (product_id, units, net)
		ORDER BY product_id ON CONFLICT DO NOTHING`,
		order.PlacedAt, order.TimeZone, order.ShopID, order.WarehouseID, order.SellerID, order.ID, order.ReplacesID, key,
		db.Column(short.lines, func(l model.Line) int64 { return l.ProductID }),
		db.Column(short.lines, func(l model.Line) int64 { return l.Units }), db.Column(short.lines, model.Line.Net)); err != nil {
		slog.WarnContext(ctx, "a shortage is missing from the report of lost sales", "shop", order.ShopCode, "error", err)
	}
}
