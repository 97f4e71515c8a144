package credit_test

import (
	"crypto/rand"
	"fmt"
	"testing"

	"surtido/store/credit"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/shipping"
)

const short = "credit.short"

func TestCancellingAndRepeatingDoesNotEvadeTheLimit(t *testing.T) {
	c := open(t)
	for _, shop := range []string{"T1", "T3"} {
		c.limit(shop, 1000)
		first := c.invoice(shop, 800)
		c.cancel(first)
		c.invoice(shop, 800)
		cart, err := c.Orders.CartFromOrder(t.Context(), c.vendor, first.ID, false)
		c.Must(err)
		_, err = c.Orders.ConfirmCart(t.Context(), c.vendor, orders.CartKey{Shop: shop}, cart.Token, worth(800))
		c.refused(err, short)
		if args := model.AsError(err).Args; args["Owed"] != first.Money(800) || args["Left"] != first.Money(200) || cart.Credit.Available() != 200 {
			t.Errorf("got %v, and %d in the cart", args, cart.Credit.Available())
		}
		c.owes(shop, "800 = 800")
	}
	c.Verify()
}

func TestEveryPathObeysTheLimitAndTheBlock(t *testing.T) {
	for key, tighten := range map[string]string{short: "credit_limit = 1000", "order.shop_blocked": "blocked = true"} {
		t.Run(key, func(t *testing.T) {
			c, ctx := open(t), t.Context()
			cancelled := c.invoice("T3", 700)
			c.cancel(cancelled)
			lowered, err := c.Orders.Amend(ctx, c.vendor, "", c.invoice("T3", 900).ID, worth(300))
			c.Must(err)
			c.save(credit.BalanceChange{Shop: "T3", Reference: "OLD", Amount: 200})
			c.Exec(`UPDATE shops SET ` + tighten)

			c.refused(errOf(c.order("T3", 600)), key)
			c.refused(errOf(c.Orders.Amend(ctx, c.vendor, "", lowered.ID, worth(900))), key)
			for _, amends := range []int64{0, lowered.ID} {
				cartKey := orders.CartKey{Shop: "T3", Amends: amends}
				cart, err := c.Orders.SetCartLines(ctx, c.vendor, cartKey, worth(900)...)
				c.Must(err)
				c.refused(errOf(c.Orders.ConfirmCart(ctx, c.vendor, cartKey, cart.Token, worth(900))), key)
			}
			for _, rehearsal := range []bool{true, false} {
				imported, err := c.Orders.Import(ctx, model.System, []orders.Request{{Shop: "T3", Reference: "R", Lines: worth(600)}}, rehearsal)
				c.Must(err)
				c.refused(imported[0].Err, key)
			}
			for _, operation := range []string{"order.cancel", "order.amend"} {
				c.refused(c.Security.Reverse(ctx, c.Number(`SELECT id FROM journal WHERE operation = $1`, operation)), key)
			}
			if used := c.statement("T3").Usage().Used; used != 500 || c.Level("BOG", "A").Available() != 100_000-3 {
				t.Errorf("refusals left %d used and %+v", used, c.Level("BOG", "A"))
			}
			c.pay("T3", 200, "")
			c.Verify()
		})
	}
}

func TestAnAmendmentUsesWhatItFreesAndMayAlwaysShrink(t *testing.T) {
	c := open(t)
	c.limit("T3", 1000)
	order, err := c.Orders.Amend(t.Context(), c.vendor, "", c.invoice("T3", 800).ID, worth(1000))
	c.Must(err)
	c.limit("T3", 100)
	order, err = c.Orders.Amend(t.Context(), c.vendor, "", order.ID, worth(900))
	c.Must(err)
	c.refused(errOf(c.Orders.Amend(t.Context(), c.vendor, "", order.ID, worth(1000))), short)
}

func TestTheLimitHoldsAgainstSimultaneousOrders(t *testing.T) {
	c := open(t)
	c.limit("T1", 1000)
	c.limit("T3", 2000)
	var requests []orders.Request
	for i, total := range []int64{600, 600, 300, 200} {
		requests = append(requests, orders.Request{Shop: "T1", Reference: fmt.Sprint(i), Lines: worth(total)})
	}
	inOneSet, err := c.Orders.Import(t.Context(), model.System, requests, false)
	c.Must(err)
	for i, outcome := range inOneSet {
		if (outcome.Err == nil) != (i%2 == 0) {
			t.Errorf("order %d of one set: %v", i, outcome.Err)
		}
	}

	// Each order and each amendment adds 100, of a product that no other locks the shop for.
	var standing []*model.Order
	for range 5 {
		standing = append(standing, c.Place(c.vendor, "T3", worth(100)...))
	}
	won := c.atOnce(40, short, func(i int) error {
		switch {
		case i < len(standing):
			return errOf(c.Orders.Amend(t.Context(), c.vendor, "", standing[i].ID, worth(200)))
		case i%8 == 0:
			if _, err := c.Chain.Run(t.Context(), model.StageInvoicing); err != nil {
				return err
			}
		}
		line := orders.Wanted{SKU: string("ABC"[i%3]), Units: 1}
		return errOf(c.Orders.Place(t.Context(), c.vendor, rand.Text(), orders.Request{Shop: "T3", Lines: []orders.Wanted{line}}))
	})
	if used := c.statement("T3").Usage().Used; won != 15 || used != 2000 {
		t.Errorf("%d were accepted, and %d is used", won, used)
	}
	c.Verify()
}

func TestOnlyAShopWithALimitIsLocked(t *testing.T) {
	c := open(t)
	release := c.Hold(`SELECT FROM shops FOR NO KEY UPDATE`)
	c.invoice("T1", 500)
	c.invoice("T3", 500)
	if rows := c.Number(`SELECT count(*) FROM debts WHERE shop_id = 1`); rows != 0 {
		t.Errorf("a cash sale wrote %d rows", rows)
	}
	release()
	c.limit("T1", 600) // A new limit counts what was ordered without one.
	c.refused(errOf(c.order("T1", 200)), short)
}

func TestTheReadStopsAtTheMarkAndMissesNothing(t *testing.T) {
	c := open(t)
	c.limit("T1", 1000)
	onItsWay, delivered := c.invoice("T1", 100), c.invoice("T1", 200)
	waiting := c.Place(c.vendor, "T1", worth(400)...)
	c.Exec(`SET LOCAL session_replication_role = replica; UPDATE orders SET placed_at = placed_at - interval '1 day'`)
	c.Mark(delivered, shipping.Ship, shipping.Deliver)
	const mark = `SELECT order_id FROM debt_marks`
	if c.Number(mark) != delivered.ID || c.statement("T1").Usage().Used != 500 {
		t.Errorf("the mark is at %d, with %+v", c.Number(mark), c.statement("T1").Account)
	}
	c.invoice("T1", 300)
	c.cancel(onItsWay)
	if c.Number(mark) != waiting.ID {
		t.Errorf("the mark is at %d", c.Number(mark))
	}
	c.Mark(delivered, shipping.UndoDelivery)
	c.owes("T1", "200 400 300 = 900")
	c.Verify()
}
