package imports

import (
	"context"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/model"
	"surtido/store/orders"
)

// ownReference is what an export calls an order that has no reference. It names the installation, because the same
// number is another order elsewhere.
func (i *Imports) ownReference(orderID int64) string {
	return model.CodeKey(model.OrderNumber(orderID) + "-" + i.installation[:8])
}

// orderOf is the inverse of ownReference, and gives zero for any other reference.
func (i *Imports) orderOf(reference string) int64 {
	_, rest, _ := strings.Cut(reference, "-")
	number, _, _ := strings.Cut(rest, "-")
	if id, err := strconv.ParseInt(number, 10, 64); err == nil && i.ownReference(id) == reference {
		return id
	}
	return 0
}

// placedOrder is a stored order that a file's reference names.
type placedOrder struct {
	Shop         string
	SKUs         []string
	Units        []int64
	UnitsPerCase []int64
	ByThisJob    bool
}

// placedBefore finds the orders that the references name. An amendment shares its reference with the order it replaces.
func (r *run) placedBefore(ctx context.Context, references []string) (map[string][]placedOrder, error) {
	placed := map[string][]placedOrder{}
	err := db.Each(ctx, r.db, func(row pgx.CollectableRow) error {
		var reference string
		var o placedOrder
		err := row.Scan(&reference, &o.Shop, &o.SKUs, &o.Units, &o.UnitsPerCase, &o.ByThisJob)
		placed[reference] = append(placed[reference], o)
		return err
	}, `
		SELECT asked.reference, (SELECT key FROM shops WHERE id = o.shop_id), l.*, coalesce(o.placed_by = $3 AND o.placed_at >= $4, false)
		FROM unnest($1::text[], $2::bigint[]) asked (reference, id),
		LATERAL (
			SELECT * FROM orders WHERE reference = asked.reference AND reference <> ''
			UNION ALL SELECT * FROM orders WHERE id = asked.id OFFSET 0) o,
		LATERAL (SELECT array_agg(sku), array_agg(units), array_agg(units_per_case) FROM order_lines WHERE order_id = o.id) l`,
		references, db.Column(references, r.orderOf), r.actor.ID, r.job.ConfirmedAt)
	return placed, err
}

// is reports whether a request asks for the same goods, in whatever order and mix of cases and units.
func (o placedOrder) is(request orders.Request) bool {
	left, perCase := map[string]int64{}, map[string]int64{}
	for i, sku := range o.SKUs {
		left[model.CodeKey(sku)], perCase[model.CodeKey(sku)] = o.Units[i], o.UnitsPerCase[i]
	}
	for _, line := range request.Lines {
		if perCase[line.SKU] == 0 || max(line.Cases, line.Units) > model.MaxLineUnits {
			return false
		}
		left[line.SKU] -= line.Cases*perCase[line.SKU] + line.Units
	}
	for _, units := range left {
		if units != 0 {
			return false
		}
	}
	return o.Shop == request.Shop
}
