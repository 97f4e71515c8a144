package orders

import (
	"context"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

const usualOrders, usualProducts = 10, 12

// Usual gives, by id, the SKUs that each of the actor's shops has asked for most often in its last few orders.
func (o *Orders) Usual(ctx context.Context, actor model.Actor, shopIDs ...int64) (map[int64][]string, error) {
	if err := actor.Require(model.WriteOrders); err != nil {
		return nil, err
	}
	where := db.Where{Args: []any{usualOrders, usualProducts}}
	where.And("s.id = ANY (?)", shopIDs)
	where.ShopsOf(actor)
	usual := map[int64][]string{}
	return usual, db.Each(ctx, o.db, func(row pgx.CollectableRow) error {
		var id int64
		var skus []string
		err := row.Scan(&id, &skus)
		usual[id] = skus
		return err
	}, `SELECT s.id, ARRAY(
			SELECT (SELECT sku FROM products WHERE id = l.product_id) FROM order_lines l
			WHERE l.order_id = ANY (ARRAY(SELECT id FROM (`+orderlog.Latest+` LIMIT $1) o))
			GROUP BY l.product_id ORDER BY count(*) DESC, max(l.order_id) DESC, min(l.position), l.product_id LIMIT $2)
		FROM shops s JOIN warehouses w ON w.id = s.warehouse_id WHERE `+where.SQL(), where.Args...)
}
