package store_test

import (
	"testing"

	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/stock"
	"surtido/store/storetest"
)

// goodsAndMoney is net stock, and the net amount invoiced to each shop.
const goodsAndMoney = `
	SELECT warehouse_id, product_id, on_hand, reserved FROM stock
	UNION ALL
	SELECT 0, shop_id, 0, sum((d.net + d.tax) * CASE kind WHEN 'invoice' THEN 1 WHEN 'credit_note' THEN -1 END) AS owed
	FROM documents d JOIN orders o ON o.id = order_id GROUP BY shop_id
	HAVING sum(CASE kind WHEN 'invoice' THEN d.net WHEN 'credit_note' THEN -d.net END) <> 0`

func ordering(t *testing.T, shop string, units int64) func(*storetest.Company, model.Actor) error {
	t.Helper()
	return func(c *storetest.Company, actor model.Actor) error {
		_, err := c.Orders.Place(t.Context(), actor, "", orders.Request{Shop: shop, Lines: []orders.Wanted{storetest.Units("A", units)}})
		return err
	}
}

func orderTrials(t *testing.T) map[string]trial {
	t.Helper()
	// The price changes afterwards, so a restored order must keep the frozen one.
	firstOrder := func(c *storetest.Company) {
		c.Place(c.As("vendor"), "T1", storetest.Units("A", 5))
		c.Drain()
		c.Exec(`UPDATE prices SET price = price + 100`)
	}
	return map[string]trial{
		"order.place": {write: ordering(t, "T1", 5), later: ordering(t, "T2", 7), state: goodsAndMoney},
		"order.amend": {
			before: firstOrder,
			write: func(c *storetest.Company, actor model.Actor) error {
				_, err := c.Orders.Amend(t.Context(), actor, "", 1, []orders.Wanted{storetest.Units("A", 1), storetest.Units("B", 2)})
				return err
			},
			later: ordering(t, "T2", 7), state: goodsAndMoney,
		},
		"order.cancel": {
			before: firstOrder,
			write: func(c *storetest.Company, actor model.Actor) error {
				_, err := c.Orders.Cancel(t.Context(), actor, 1, "")
				return err
			},
			later: ordering(t, "T2", 7), state: goodsAndMoney,
		},
	}
}

func stockTrials(t *testing.T) map[string]trial {
	t.Helper()
	place := stock.Place{Warehouse: "LIM", SKU: "A"}
	return map[string]trial{
		"stock.adjust": {
			write: func(c *storetest.Company, actor model.Actor) error {
				_, err := c.Stock.Adjust(t.Context(), actor, "", stock.Adjustment{Place: place, Delta: -30, Reason: "broken"})
				return err
			},
			later: ordering(t, "T2", 7), state: goodsAndMoney,
		},
		"stock.count": {
			write: func(c *storetest.Company, actor model.Actor) error {
				_, err := c.Stock.Count(t.Context(), actor, stock.Counts{Counts: []stock.Count{{Place: place, Quantity: 400}}}, false)
				return err
			},
			later: ordering(t, "T2", 7), state: goodsAndMoney,
		},
	}
}
