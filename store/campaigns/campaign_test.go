package campaigns_test

import (
	"maps"
	"strings"
	"testing"
	"time"

	"surtido/internal/testenv"
	"surtido/store/campaigns"
	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/storetest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var units, prizes, off = storetest.Units, storetest.Prizes, storetest.Off

func wantRefusal(t *testing.T, err error, kind model.ErrorKind, key string) {
	t.Helper()
	if !model.IsKind(err, kind) || !strings.Contains(err.Error(), key) {
		t.Errorf("got %v, want %s: %s", err, kind, key)
	}
}

func TestTheBestDiscountInForceIsFrozenOnTheOrder(t *testing.T) {
	t.Parallel()
	c, ctx := storetest.Open(t), t.Context()
	vendor := c.As("vendor")
	// Each of these has a discount of 90% that must not apply.
	lima, _ := model.Zone("America/Lima")
	now := model.LocalClock(time.Now(), lima)
	for _, window := range []model.Window{{Starts: now.Add(time.Hour), Ends: now.Add(9 * time.Hour)}, {Starts: now.Add(-9 * time.Hour), Ends: now}} {
		outside := storetest.Campaign(off(9000, "A", "B", "C"))
		outside.Window = window
		c.Launch(outside)
	}
	c.Must(c.Campaigns.End(ctx, model.System, c.Launch(storetest.Campaign(off(9000, "A"))).ID))
	if order := c.Place(vendor, "T1", units("A", 4)); order.Net != 1000 {
		t.Errorf("with none in force, the net is %d", order.Net)
	}

	c.Launch(storetest.Campaign(append(off(500, "a", "B"), off(1000, "A")...)))
	best := storetest.Campaign(off(750, "A", "B"))
	best.Window = model.Window{Starts: now, Ends: now.Add(time.Hour)}
	best = c.Launch(best)
	want := map[int64]model.Rate{1: 1000, 2: 750}
	if got, err := c.Campaigns.Discounts(ctx, vendor, 1); err != nil || !maps.Equal(got, want) {
		t.Errorf("in force: %v, %v", got, err)
	}
	listed, err := c.Catalog.Offers(ctx, vendor, "T1", catalog.ProductQuery{Discounted: true})
	if err != nil || len(listed.Items) != 2 || listed.Items[1].Discount != 750 {
		t.Errorf("listed: %+v, %v", listed, err)
	}
	lines := []orders.Wanted{units("A", 4), units("B", 1), units("C", 1)}
	cart, err := c.Orders.SetCartLines(ctx, vendor, orders.CartKey{Shop: "T1"}, lines...)
	c.Must(err)
	order := c.Place(vendor, "T1", lines...)
	if order.Net != 900+925+400 || cart.Totals.Total() != order.Total() || c.Place(vendor, "T3", units("A", 1)).Net != 300_000 {
		t.Errorf("the order is %d + %d, and the cart %+v", order.Net, order.Tax, cart.Totals)
	}

	c.Drain()
	_, err = c.Orders.Cancel(ctx, vendor, order.ID, "")
	c.Must(err)
	cancellation := c.Number(`SELECT max(id) FROM journal`)
	c.Must(c.Campaigns.End(ctx, model.System, best.ID))
	lines[1].Shown = &cart.Lines[1].Quote
	_, err = c.Orders.ConfirmCart(ctx, vendor, orders.CartKey{Shop: "T1"}, cart.Token, lines)
	wantRefusal(t, err, model.KindConflict, "order.line_discount_changed")
	c.Must(c.Security.Reverse(ctx, cancellation))
	if restored := c.Order(c.Order(order.ID).ReplacedByID); restored.Total() != order.Total() || restored.Lines[1].Discount != 750 {
		t.Errorf("restored as %+v", restored.Lines)
	}
	c.Verify()
}

func TestABadOrStaleCampaignChangesNothing(t *testing.T) {
	t.Parallel()
	c, ctx := storetest.Open(t), t.Context()
	manager := c.As("manager")
	saved := c.Launch(storetest.Campaign(off(500, "A"), prizes(5, 1, "C", 1000)))
	c.Place(manager, "T1", units("B", 1))
	c.Place(manager, "T2", units("B", 1))
	for key, spoil := range map[string]func(*campaigns.Campaign){
		"bad_window":      func(e *campaigns.Campaign) { e.Ends = e.Starts },
		"no_name":         func(e *campaigns.Campaign) { e.Name = " " },
		"text_unreadable": func(e *campaigns.Campaign) { e.Name = "\x00" },
		"no_offers":       func(e *campaigns.Campaign) { e.Discounts, e.Offers = nil, nil },
		"bad_rate":        func(e *campaigns.Campaign) { e.Discounts = off(model.MaxRate, "A") },
		"unknown_product": func(e *campaigns.Campaign) { e.Discounts = off(1, "\xff") },
		"bad_minimum":     func(e *campaigns.Campaign) { e.Offers[0].MinNet = 0 },
		"same_minimum":    func(e *campaigns.Campaign) { e.Offers = append(e.Offers, prizes(1, 1, "A", 1000)) },
		"bad_numbers":     func(e *campaigns.Campaign) { e.Offers[0].Units = 0 },
		"already_awarded": func(e *campaigns.Campaign) { e.Offers[0].Quantity = 1 },
		"Awarded:2":       func(e *campaigns.Campaign) { e.Offers = nil },
	} {
		edited := c.Campaign(saved.ID)
		spoil(&edited)
		wantRefusal(t, c.Campaigns.Edit(ctx, manager, edited), model.KindInvalid, key)
	}
	if _, err := c.Pool.Exec(ctx, `UPDATE campaigns SET ends_at = starts_at`); err == nil {
		t.Error("the database took an empty window")
	}
	c.Must(c.Campaigns.Edit(ctx, manager, saved))
	wantRefusal(t, c.Campaigns.Edit(ctx, manager, saved), model.KindConflict, "campaign.stale")

	c.Exec(`UPDATE users SET country = 'CO' WHERE login = 'manager'`)
	abroad := c.As("manager")
	_, err := c.Campaigns.Create(ctx, abroad, "", saved)
	wantRefusal(t, err, model.KindInvalid, "campaign.bad_country")
	wantRefusal(t, c.Campaigns.End(ctx, abroad, saved.ID), model.KindNotFound, "campaign")
	_, err = c.Campaigns.Return(ctx, abroad, campaigns.PrizeKey{OrderID: 1, CampaignID: saved.ID})
	wantRefusal(t, err, model.KindNotFound, "prize")
	listed, _, err := c.Campaigns.List(ctx, abroad, 0)
	c.Must(err)
	if wins, _, err := c.Campaigns.Prizes(ctx, abroad, campaigns.PrizeQuery{}); err != nil || len(wins)+len(listed) > 0 {
		t.Errorf("from abroad: %v, %v, %v", listed, wins, err)
	}
}
