package storetest

import (
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/shipping"
)

// Ready places an order and takes it through the chain.
func (c *Company) Ready(shop string, lines ...orders.Wanted) *model.Order {
	c.t.Helper()
	order := c.Place(model.System, shop, lines...)
	c.Drain()
	return c.Order(order.ID)
}

// Mark takes an order through steps of the dispatch board.
func (c *Company) Mark(order *model.Order, steps ...shipping.Step) *model.Order {
	c.t.Helper()
	for _, step := range steps {
		var err error
		order, err = c.Shipping.MarkOne(c.t.Context(), model.System, step, c.Target(order))
		c.Must(err)
	}
	return order
}

// Target names an order with the current version of its shipment.
func (c *Company) Target(order *model.Order) shipping.Target {
	c.t.Helper()
	return shipping.Target{OrderID: order.ID, Version: c.Order(order.ID).Shipment().Version}
}
