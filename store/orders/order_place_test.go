package orders_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/storetest"
)

func TestOrderReachesLogistics(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	order := c.Place(c.As("vendor"), " t1 ", units("a", 3), orders.Wanted{SKU: "B", Cases: 6}, units("A", 1))
	wantLevel(t, c, "A", 100, 4)
	c.Drain()

	wire := c.Order(order.ID).Wire()
	if wire.Status != model.StatusReady || wire.Net != "250.00" || wire.Tax != "45.00" || wire.Invoice.Total != "295.00" ||
		wire.Invoice.Number != "F-LIM-000001" || *wire.DispatchNumber != "D-LIM-000001" || len(wire.Lines) != 2 {
		t.Errorf("got %+v", wire)
	}
	wantLevel(t, c, "A", 96, 0)
	wantLevel(t, c, "B", 76, 0) // The case factor applies once.
}

func TestRacingBuyersNeverOversell(t *testing.T) {
	t.Parallel()
	for _, race := range []struct{ stock, buyers, each, winners int64 }{{10, 2, 6, 1}, {100, 20, 1, 20}, {50, 200, 1, 50}} {
		t.Run(fmt.Sprint(race), func(t *testing.T) {
			t.Parallel()
			c := storetest.Open(t)
			c.SetStock("LIM", "A", race.stock)
			c.SetStock("LIM", "B", 1000)
			manager := c.As("manager")
			placed, failures := atOnce(int(race.buyers), func(i int) (*model.Order, error) {
				lines := []orders.Wanted{units("A", race.each), units("B", 1)}
				if i%2 == 0 {
					slices.Reverse(lines) // Opposite orders of lines are what deadlocks.
				}
				return c.Orders.Place(t.Context(), manager, fmt.Sprint(i), request("T1", lines...))
			})
			if int64(len(placed)) != race.winners {
				t.Errorf("%d won, want %d", len(placed), race.winners)
			}
			for _, err := range failures {
				_ = wantRefusal(t, err, model.KindConflict, "order.short")
			}
			wantLevel(t, c, "A", race.stock, race.winners*race.each)
			wantLevel(t, c, "B", 1000, race.winners)
			c.Drain()
			wantLevel(t, c, "A", race.stock-race.winners*race.each, 0)
		})
	}
}

func TestDoubleSubmitMakesOneOrder(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	c.SetStock("LIM", "A", 3) // A repeat that competed with the first would find nothing left.
	vendor := c.As("vendor")
	placed, failures := atOnce(8, func(int) (*model.Order, error) {
		return c.Orders.Place(t.Context(), vendor, "tap", request("T1", units("A", 3)))
	})
	if len(failures) > 0 || slices.ContainsFunc(placed, func(o *model.Order) bool { return o.ID != placed[0].ID }) {
		t.Fatalf("answers differ: %v", failures)
	}
	c.Drain()
	wantLevel(t, c, "A", 0, 0)
	if n := c.Number(`SELECT count(*) FROM documents WHERE kind = 'invoice'`); n != 1 {
		t.Errorf("%d invoices", n)
	}

	_, err := c.Orders.Place(t.Context(), vendor, "tap", request("T1", units("B", 1)))
	_ = wantRefusal(t, err, model.KindInvalid, "error.key_reused")
	another, err := c.Orders.Place(t.Context(), c.As("other"), "tap", request("T2", units("B", 1)))
	if err != nil || another.ID == placed[0].ID {
		t.Errorf("a key is its user's own: %v", err)
	}
}

func TestShortageNamesEachLineAndReservesNothing(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	_, err := c.Orders.Place(t.Context(), c.As("vendor"), "k", request("T1", units("A", 101), units("B", 1), orders.Wanted{SKU: "C", Cases: 11}))
	short := wantRefusal(t, err, model.KindConflict, "order.short").Details
	if len(short) != 2 || short[0].Args["SKU"] != "A" || short[1].Args["Wanted"] != int64(110) || short[1].Args["Available"] != int64(100) {
		t.Errorf("got %v", short)
	}
	wantLevel(t, c, "B", 100, 0)
}

func TestBadInputChangesNothing(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	vendor := c.As("vendor")
	c.Exec(`UPDATE prices SET price = $1 WHERE country = 'CO'`, model.MaxPrice)
	for name, bad := range map[string]struct {
		orders.Request
		key string
	}{
		"no lines":        {request("T1"), "order.no_lines"},
		"zero":            {request("T1", units("A", 0)), "order.bad_lines"},
		"negative":        {request("T1", units("A", 5), units("A", -1)), "order.bad_lines"},
		"overflow":        {request("T1", orders.Wanted{SKU: "B", Cases: math.MaxInt64/2 + 1}), "order.bad_lines"},
		"huge in cases":   {request("T1", orders.Wanted{SKU: "B", Cases: model.MaxLineUnits}), "order.bad_lines"},
		"huge amount":     {request("T3", units("A", model.MaxLineUnits)), "order.amount_too_large"},
		"unknown product": {request("T1", units("nope\x00\xff", 1)), "order.bad_lines"},
		"unknown shop":    {request("T9\x00", units("A", 1)), "catalog.unknown_shop"},
		"another's shop":  {request("T2", units("A", 1)), "catalog.unknown_shop"},
		"too many lines":  {request("T1", slices.Repeat([]orders.Wanted{units("A", 1)}, model.MaxLines+1)...), "order.too_many_lines"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := c.Orders.Place(t.Context(), vendor, name, bad.Request)
			_ = wantRefusal(t, err, model.KindInvalid, bad.key)
		})
	}
	_, err := c.Orders.Place(t.Context(), vendor, strings.Repeat("k", 256), request("T1", units("A", 1)))
	_ = wantRefusal(t, err, model.KindInvalid, "error.text_too_long")
	_, err = c.Orders.Place(t.Context(), c.As("viewer"), "k", request("T1", units("A", 1)))
	_ = wantRefusal(t, err, model.KindForbidden, "error.forbidden")
	c.Exec(`UPDATE shops SET blocked = true`)
	_, err = c.Orders.Place(t.Context(), vendor, "k", request("T1", units("A", 1)))
	_ = wantRefusal(t, err, model.KindConflict, "order.shop_blocked")
	c.Exec(`UPDATE users SET disabled = true WHERE login = 'vendor'`)
	_, err = c.Orders.Place(t.Context(), vendor, "k", request("T1", units("A", 1)))
	_ = wantRefusal(t, err, model.KindUnauthenticated, "error.session_ended")

	if n := c.Number(`SELECT (SELECT count(*) FROM orders) + (SELECT sum(reserved) FROM stock) + (SELECT count(*) FROM outbox)`); n != 0 {
		t.Errorf("%d things were written", n)
	}
}

func TestContendedWarehouseDelaysNoOther(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	manager := c.As("manager")
	release := c.Hold(`SELECT FROM stock WHERE warehouse_id = (SELECT id FROM warehouses WHERE key = 'LIM') FOR UPDATE`)
	blocked := make(chan []error)
	go func() {
		_, failures := atOnce(30, func(i int) (*model.Order, error) {
			return c.Orders.Place(t.Context(), manager, fmt.Sprint("lim", i), request("T1", units("A", 1)))
		})
		blocked <- failures
	}()
	// More of them than there are connections are now waiting, each alone. If they held one, they would time out before these got theirs.
	testenv.Eventually(t, "the writers wait", func() bool { return c.Waiting() > 4 })
	_, failures := atOnce(20, func(i int) (*model.Order, error) {
		return c.Orders.Place(t.Context(), manager, fmt.Sprint("bog", i), request("T3", units("A", 1)))
	})
	release()
	if failures = append(failures, <-blocked...); len(failures) > 0 {
		t.Error(failures)
	}
}

func TestImportPlacesEachReferenceOnce(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	var requests []orders.Request
	for i := range 101 {
		requests = append(requests, orders.Request{Shop: "T1", Reference: fmt.Sprint("r", i), Lines: []orders.Wanted{units("A", 1)}})
	}
	tally := func(actor model.Actor, rehearsal bool) (counts [3]int) {
		outcomes, err := c.Orders.Import(t.Context(), actor, requests, rehearsal)
		c.Must(err)
		for _, outcome := range outcomes {
			switch {
			case outcome.Err != nil:
				counts[2]++
			case outcome.Repeated:
				counts[1]++
			default:
				counts[0]++
			}
		}
		return counts
	}
	got := [][3]int{tally(model.System, true), tally(model.System, false), tally(c.As("manager"), true), tally(c.As("manager"), false)}
	if want := [][3]int{{100, 0, 1}, {100, 0, 1}, {0, 100, 1}, {0, 100, 1}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
