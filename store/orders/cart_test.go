package orders_test

import (
	"slices"
	"testing"

	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/storetest"
)

var t1 = orders.CartKey{Shop: "T1"}

func asShown(cart orders.Cart) (lines []orders.Wanted) {
	for _, line := range cart.Lines {
		lines = append(lines, orders.Wanted{SKU: line.SKU, Cases: line.Cases, Units: line.Loose, Shown: &line.Quote})
	}
	return lines
}

func TestCartConfirmsOnceHoweverManyTaps(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	_, err := c.Orders.SetCartLines(t.Context(), c.As("vendor"), t1, units("A", 3), orders.Wanted{SKU: "B", Cases: 1, Units: 1})
	c.Must(err)

	vendor := c.As("vendor") // It survives a new sign-in.
	cart, err := c.Orders.Cart(t.Context(), vendor, t1)
	c.Must(err)
	if cart.Totals.Net != 5750 || cart.Totals.Tax != 1035 {
		t.Fatalf("totals are %+v", cart.Totals)
	}
	_, err = c.Orders.SetCartLines(t.Context(), vendor, t1, units("C", 2)) // from another tab
	c.Must(err)
	placed, failures := atOnce(6, func(int) (*model.Order, error) {
		return c.Orders.ConfirmCart(t.Context(), vendor, t1, cart.Token, asShown(cart))
	})
	if len(failures) > 0 || slices.ContainsFunc(placed, func(o *model.Order) bool { return o.ID != placed[0].ID || o.Total() != 6785 }) {
		t.Fatalf("answers differ: %v", failures)
	}
	after, err := c.Orders.Cart(t.Context(), vendor, t1)
	c.Must(err)
	if len(after.Lines) != 1 || after.Lines[0].SKU != "C" || after.Token == cart.Token {
		t.Errorf("only the line that wasn't shown should stay: %+v", after)
	}
}

func TestRefusedCartIsKept(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	shopkeeper := c.As("shopkeeper")
	cart, err := c.Orders.SetCartLines(t.Context(), shopkeeper, t1, units("A", 3))
	c.Must(err)

	typed := asShown(cart)
	typed[0].Units = 101
	_, err = c.Orders.ConfirmCart(t.Context(), shopkeeper, t1, cart.Token, typed)
	_ = wantRefusal(t, err, model.KindConflict, "order.short")

	c.Exec(`UPDATE prices SET price = 300`)
	typed[0].Units = 7
	_, err = c.Orders.ConfirmCart(t.Context(), shopkeeper, t1, cart.Token, typed)
	_ = wantRefusal(t, err, model.KindConflict, "order.prices_changed")

	cart, err = c.Orders.Cart(t.Context(), shopkeeper, t1)
	c.Must(err)
	order, err := c.Orders.ConfirmCart(t.Context(), shopkeeper, t1, cart.Token, asShown(cart))
	if err != nil || order.Net != 2100 {
		t.Errorf("got %+v, %v", order, err)
	}
	_, err = c.Orders.Cart(t.Context(), shopkeeper, orders.CartKey{Shop: "T2"})
	_ = wantRefusal(t, err, model.KindNotFound, "catalog.unknown_shop")
}

func TestCartRepeatsAndAmends(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	vendor := c.As("vendor")
	order := c.Place(vendor, "T1", units("B", 9))
	c.Drain()

	repeat, err := c.Orders.CartFromOrder(t.Context(), vendor, order.ID, false)
	c.Must(err)
	amending, err := c.Orders.CartFromOrder(t.Context(), vendor, order.ID, true)
	c.Must(err)
	if line := repeat.Lines[0]; line.Cases != 2 || line.Loose != 1 || line.Available != 91 || amending.Lines[0].Available != 100 {
		t.Errorf("repeating %+v, amending %+v", line, amending.Lines[0])
	}
	placed, failures := atOnce(3, func(int) (*model.Order, error) {
		return c.Orders.ConfirmCart(t.Context(), vendor, orders.CartKey{Shop: "T1", Amends: order.ID}, amending.Token, asShown(amending))
	})
	if len(failures) > 0 || placed[0].ReplacesID != order.ID {
		t.Fatal(failures)
	}
	wantLevel(t, c, "B", 100, 9)
}
