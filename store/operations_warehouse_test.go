package store_test

import (
	"testing"

	"surtido/store/model"
	"surtido/store/shipping"
	"surtido/store/stock"
	"surtido/store/storetest"
)

func warehouseTrials(t *testing.T) map[string]trial {
	t.Helper()
	const shipments = `SELECT 0, order_id, status FROM order_states UNION ALL SELECT warehouse_id, product_id, unshipped::text FROM stock`
	line := stock.Quantity{SKU: "A", Units: 30}
	transfer := func(c *storetest.Company, actor model.Actor) error {
		_, err := c.Stock.Enter(t.Context(), actor, "", stock.NewEntry{Kind: stock.Transferred, Warehouse: "LIM", Destination: "BOG", Lines: []stock.Quantity{line}})
		return err
	}
	minimum := func(product int64) func(*storetest.Company, model.Actor) error {
		return func(c *storetest.Company, actor model.Actor) error {
			return c.Stock.SetMinimum(t.Context(), actor, stock.Minimum{Item: stock.Item{WarehouseID: 1, ProductID: product}, Units: 9})
		}
	}
	// The later write takes the same step for a second order.
	marking := func(step shipping.Step, first ...shipping.Step) trial {
		mark := func(id int64) func(*storetest.Company, model.Actor) error {
			return func(c *storetest.Company, actor model.Actor) error {
				_, err := c.Shipping.MarkOne(t.Context(), actor, step, shipping.Target{OrderID: id})
				return err
			}
		}
		return trial{write: mark(1), later: mark(2), state: shipments, before: func(c *storetest.Company) {
			c.Mark(c.Ready("T1", storetest.Units("A", 5)), first...)
			c.Mark(c.Ready("T1", storetest.Units("A", 7)), first...)
		}}
	}
	return map[string]trial{
		"stock.enter": {write: transfer, later: ordering(t, "T3", 7), state: goodsAndMoney},
		"stock.count_shelf": {
			write: func(c *storetest.Company, actor model.Actor) error {
				_, err := c.Stock.CountShelf(t.Context(), actor, "", stock.ShelfCount{Warehouse: "LIM", Note: "aisle 1", Lines: []stock.ShelfLine{{Quantity: line}}})
				return err
			},
			later: ordering(t, "T2", 7), state: goodsAndMoney,
		},
		"stock.reverse": {
			before: func(c *storetest.Company) { c.Must(transfer(c, model.System)) },
			write: func(c *storetest.Company, actor model.Actor) error {
				_, err := c.Stock.Reverse(t.Context(), actor, "", 1, "wrong product")
				return err
			},
			later: ordering(t, "T2", 7), state: goodsAndMoney,
		},
		"stock.set_minimum":   {write: minimum(1), later: minimum(2), state: `SELECT product_id, minimum FROM stock_minimums WHERE minimum > 0`},
		"order.ship":          marking(shipping.Ship),
		"order.deliver":       marking(shipping.Deliver, shipping.Ship),
		"order.undo_shipping": marking(shipping.UndoShipping, shipping.Ship),
		"order.undo_delivery": marking(shipping.UndoDelivery, shipping.Ship, shipping.Deliver),
	}
}
