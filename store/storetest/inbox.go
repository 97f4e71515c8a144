package storetest

import (
	"surtido/store/model"
	"surtido/store/support"
)

// Refuse puts n new orders of shop T1 in the inbox: dispatch refuses them while the shop is blocked for a moment.
func (c *Company) Refuse(n int) {
	c.t.Helper()
	vendor := c.As("vendor")
	for range n {
		c.Place(vendor, "T1", Units("A", 1))
	}
	c.Exec(`UPDATE shops SET blocked = true WHERE key = 'T1'`)
	c.Drain()
	c.Exec(`UPDATE shops SET blocked = false WHERE key = 'T1'`)
}

// Act does something to an order's item as it now stands.
func (c *Company) Act(actor model.Actor, orderID int64, command support.Command) error {
	c.t.Helper()
	version := c.Number(`SELECT max(version) FROM inbox_items WHERE order_id = $1`, orderID)
	return c.Support.Act(c.t.Context(), actor, support.Target{OrderID: orderID, Version: version}, command)
}
