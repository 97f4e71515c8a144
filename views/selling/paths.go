// Package selling holds the screens for taking and following orders. Vendors and shopkeepers see
// them on a phone; staff see the same ones on a desk, with more detail.
package selling

import (
	"strconv"

	"surtido/store/orders"
)

// CursorParam is the query parameter that carries the key of a page.
const CursorParam = "after"

// ShopPath is the page where a shop's products are picked.
func ShopPath(shopID int64) string { return "/shops/" + strconv.FormatInt(shopID, 10) }

// CartPath is the page of a cart.
func CartPath(cart orders.Cart) string { return pathFor(cart, "/cart") }

// pathFor is a path under the cart's shop that stays with that cart, if it is an amendment's.
func pathFor(cart orders.Cart, rest string) string {
	if cart.Amends != 0 {
		rest += "?amends=" + strconv.FormatInt(cart.Amends, 10)
	}
	return ShopPath(cart.Shop.ID) + rest
}

// OrderPath is the page of an order.
func OrderPath(orderID int64) string { return "/orders/" + strconv.FormatInt(orderID, 10) }
