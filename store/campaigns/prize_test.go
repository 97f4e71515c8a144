package campaigns_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"surtido/store/campaigns"
	"surtido/store/integrity"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/shipping"
	"surtido/store/stock"
	"surtido/store/storetest"
)

// wantPrize compares an order's prizes, written as "2C won", and the reasons that it missed any.
func wantPrize(t *testing.T, c *storetest.Company, order *model.Order, want string) {
	t.Helper()
	var got []string
	wire := c.Order(order.ID).Wire()
	for _, prize := range wire.Prizes {
		got = append(got, fmt.Sprint(prize.Quantity, prize.SKU, " ", prize.State))
	}
	for _, missed := range wire.MissedPrizes {
		got = append(got, missed.Reason)
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("%s has %q, want %q", order.Number(), got, want)
	}
}

func addShops(c *storetest.Company, n int) {
	c.Exec(`INSERT INTO shops (code, key, name, warehouse_id) SELECT 'S' || i, 'S' || i, 'Shop', 1 FROM generate_series(0, $1 - 1) i`, n)
}

func together(n int, do func(i int)) {
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() { do(i) })
	}
	all.Wait()
}

func TestSimultaneousOrdersNeverWinTooMuch(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	addShops(c, 12)
	c.SetStock("LIM", "A", 1000)
	c.SetStock("LIM", "B", 1000)
	// The two offers, and the orders for each, share no stock: only the campaign can serialise them.
	c.Launch(storetest.Campaign(nil, prizes(4, 1, "A", 500), prizes(3, 1, "B", 2000)))
	manager := c.As("manager")
	together(48, func(i int) {
		request := orders.Request{Shop: fmt.Sprint("S", i/4), Reference: fmt.Sprint(i), Lines: []orders.Wanted{units([]string{"A", "B"}[i%2], 2)}}
		// Each import is a transaction of its own, while placements share theirs.
		if i%4 < 2 {
			if outcomes, err := c.Orders.Import(t.Context(), manager, []orders.Request{request}, false); err != nil || outcomes[0].Err != nil {
				t.Error(outcomes, err)
			}
		} else if _, err := c.Orders.Place(t.Context(), manager, "", request); err != nil {
			t.Error(err)
		}
	})
	if won, shops := c.Number(`SELECT count(*) FROM prizes`), c.Number(`SELECT count(DISTINCT shop_id) FROM prize_states`); won != 7 || shops != 7 {
		t.Errorf("%d shops won %d prizes", shops, won)
	}
	c.Verify()
}

func TestOneTransactionDecidesItsOrdersInTurn(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	addShops(c, 5)
	c.SetStock("LIM", "C", 8)
	c.Launch(storetest.Campaign(nil, prizes(1, 2, "A", 1000), prizes(9, 5, "C", 3000)))
	cases := []struct {
		shop string
		b    int64
		want string
	}{{"S0", 3, "5C won"}, {"S0", 1, ""}, {"S1", 3, "2A won"}, {"S2", 1, "none_left"}, {"S3", 3, "no_stock"}}
	var requests []orders.Request
	for i, each := range cases {
		requests = append(requests, orders.Request{Shop: each.shop, Reference: fmt.Sprint(i), Lines: []orders.Wanted{units("B", each.b)}})
	}
	_, err := c.Orders.Import(t.Context(), model.System, requests, true)
	c.Must(err)
	outcomes, err := c.Orders.Import(t.Context(), model.System, requests, false)
	c.Must(err)
	for i, each := range cases {
		c.Must(outcomes[i].Err)
		wantPrize(t, c, c.Order(outcomes[i].OrderID), each.want)
	}
	if n := c.Number(`SELECT count(DISTINCT xmin::text) FROM orders`); n != 1 {
		t.Errorf("they took %d transactions", n)
	}

	// What a shop buys comes before its prize.
	c.SetStock("LIM", "C", 13)
	wantPrize(t, c, c.Place(model.System, "S4", units("C", 8)), "no_stock")

	// None of these can win, so none waits for the campaign.
	c.Hold(`SELECT FROM campaigns FOR UPDATE`)
	wantPrize(t, c, c.Place(model.System, "T1", units("A", 1)), "")
	wantPrize(t, c, c.Place(model.System, "S0", units("B", 3)), "")
	wantPrize(t, c, c.Place(model.System, "T1", units("B", 3)), "no_stock")
	wantPrize(t, c, c.Place(model.System, "T1", units("B", 1)), "none_left")
	c.Verify()
}

func TestAPrizeFollowsItsOrder(t *testing.T) {
	t.Parallel()
	c, ctx := storetest.Open(t), t.Context()
	manager := c.As("manager")
	campaign := c.Launch(storetest.Campaign(nil, prizes(1, 2, "C", 2000), prizes(1, 5, "C", 5000)))
	order := c.Place(manager, "T1", units("B", 2))
	amend := func(b int64, want string) {
		t.Helper()
		var err error
		order, err = c.Orders.Amend(ctx, manager, "", order.ID, []orders.Wanted{units("B", b)})
		c.Must(err)
		wantPrize(t, c, order, want)
	}
	amend(3, "2C won") // the only one there is
	amend(5, "5C won")
	amend(1, "")
	c.Must(c.Security.Reverse(ctx, order.JournalID))
	order = c.Order(c.Order(order.ID).ReplacedByID)
	wantPrize(t, c, order, "5C won")
	amend(2, "2C won")
	wantPrize(t, c, c.Place(manager, "T2", units("B", 2)), "none_left")

	c.Drain()
	_, err := c.Orders.Cancel(ctx, manager, order.ID, "")
	c.Must(err)
	wantPrize(t, c, order, "2C freed")
	if level := c.Level("LIM", "C"); level != (stock.Level{OnHand: 100}) {
		t.Errorf("after the cancellation: %+v", level)
	}
	order = c.Place(manager, "T2", units("B", 2))
	c.Must(c.Campaigns.End(ctx, manager, campaign.ID))
	cart, err := c.Orders.CartFromOrder(ctx, manager, order.ID, true)
	if wins, _ := cart.Chances.Outlook(cart.Totals.Net); err != nil || wins == nil {
		t.Errorf("the amendment's cart has %+v, %v", cart.Chances, err)
	}
	amend(6, "2C won") // It outlasts the campaign, but can't grow.

	c.Drain()
	order = c.Mark(order, shipping.Ship)
	for _, want := range []string{"2C won", "2C won", "2C freed"} {
		order, err = c.Shipping.Return(ctx, model.System, "", shipping.Return{Target: c.Target(order), Lines: []shipping.Back{{SKU: "B", Units: 2}}})
		c.Must(err)
		wantPrize(t, c, order, want)
	}
	c.Verify()
}

func TestHandingOverAndReturningAtOnceHaveOneWinner(t *testing.T) {
	t.Parallel()
	const rounds = 8
	c, ctx := storetest.Open(t), t.Context()
	addShops(c, rounds)
	campaign, warehouse := c.Launch(storetest.Campaign(nil, prizes(rounds, 3, "C", 1000))), c.As("warehouse")
	var handed int64
	for i := range rounds {
		order := c.Place(model.System, fmt.Sprint("S", i), units("B", 1))
		key := campaigns.PrizeKey{OrderID: order.ID, CampaignID: campaign.ID}
		c.Drain()
		_, err := c.Campaigns.HandOver(ctx, warehouse, key)
		wantRefusal(t, err, model.KindConflict, "prize.not_shipped")
		c.Mark(order, shipping.Ship)
		var errs [2]error
		together(2, func(n int) {
			_, errs[n] = []campaigns.Settler{c.Campaigns.HandOver, c.Campaigns.Return}[n](ctx, warehouse, key)
		})
		if errs[0] == nil {
			handed++
			wantRefusal(t, errs[1], model.KindConflict, "prize.already.handed_over")
		} else {
			c.Must(errs[1])
			wantRefusal(t, errs[0], model.KindConflict, "prize.already.returned")
		}
	}
	if level := c.Level("LIM", "C"); level != (stock.Level{OnHand: 100 - 3*handed}) || c.Campaign(campaign.ID).Offers[0].Awarded != handed {
		t.Errorf("%d handed over leave %+v", handed, level)
	}
	c.Verify()
}

func TestVerifyFindsAndRebuildMendsDamagedPrizes(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	c.Launch(storetest.Campaign(nil, prizes(5, 2, "C", 1000)))
	c.Place(model.System, "T1", units("B", 1))
	c.Place(model.System, "T2", units("B", 1))
	wantBroken := func(damage string, invariants ...string) {
		t.Helper()
		c.Exec(damage)
		findings, err := c.Integrity.Verify(t.Context())
		c.Must(err)
		for _, invariant := range invariants {
			if broken := fmt.Sprint(integrity.Broken(findings)); !strings.Contains(broken, invariant) {
				t.Errorf("%q is not among %s", invariant, broken)
			}
		}
	}
	wantBroken(`UPDATE prize_states SET state = 'handed_over' WHERE order_id = 1; DELETE FROM prize_states WHERE order_id = 2;
		UPDATE prize_offers SET awarded = 0`, "prize's state follows", "counts its winners", "prize holds exactly")
	_, err := c.Integrity.Rebuild(t.Context())
	c.Must(err)
	c.Verify()
	wantBroken(`ALTER TABLE orders DISABLE TRIGGER append_only; UPDATE orders SET shop_id = 1, net = 999`, "two prizes", "prize was earned")
}
