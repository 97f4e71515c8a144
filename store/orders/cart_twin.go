package orders

import (
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
)

// A vendor's order in the morning and the shopkeeper's that night are probably meant as one.
const twinWindow = 24 * time.Hour

// Twin is a recent order of the shop with exactly a cart's products and quantities.
type Twin struct {
	OrderID      int64
	PlacedAt     time.Time
	PlacedByID   int64
	PlacedByName string
}

// askTwins has the next flush fill in Twins, with the newest at most.
func (c *Cart) askTwins(tx *db.Tx, userID int64) {
	c.Twins = nil
	db.Collect(tx, &c.Twins, `
		SELECT o.id, o.placed_at, coalesce(o.placed_by, 0), coalesce((SELECT name FROM users WHERE id = o.placed_by), '')
		FROM (SELECT $2::bigint AS id) s, LATERAL (`+orderlog.Latest+`) o
		WHERE o.placed_at > now() - $4::interval AND o.id <> $3
			AND ARRAY(SELECT (product_id, units) FROM order_lines WHERE order_id = o.id ORDER BY product_id) = ARRAY(
				SELECT (l.product_id, l.cases * p.units_per_case + l.units)
				FROM carts c JOIN cart_lines l ON l.cart_id = c.id JOIN products p ON p.id = l.product_id
				WHERE (c.user_id, c.shop_id, c.amends_id) = ($1, $2, $3) ORDER BY l.product_id)
		ORDER BY o.id DESC LIMIT 1`, userID, c.Shop.ID, c.Amends, twinWindow)
}
