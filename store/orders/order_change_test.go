package orders_test

import (
	"fmt"
	"testing"

	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/storetest"
)

func TestCancelUndoesEveryFinishedStage(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	vendor := c.As("vendor")
	for finished := range len(model.Stages) + 1 {
		order := c.Place(vendor, "T1", units("A", 5))
		c.RunStages(model.Stages[:finished]...)
		answers, failures := atOnce(3, func(int) (*model.Order, error) { return c.Orders.Cancel(t.Context(), vendor, order.ID, "by mistake") })
		if len(failures) > 0 {
			t.Fatal(failures)
		}
		c.Drain() // A late worker must not revive it.
		for _, answer := range append(answers, c.Order(order.ID)) {
			if wire := answer.Wire(); wire.Status != model.StatusCancelled || len(wire.CreditNotes) != min(finished, 1) ||
				finished > 0 && wire.CreditNotes[0].Total != wire.Invoice.Total {
				t.Errorf("after %d stages: %+v", finished, wire)
			}
		}
		wantLevel(t, c, "A", 100, 0)
	}
	if n := c.Number(`SELECT count(*) FROM outbox`); n != 0 {
		t.Errorf("%d rows of work are left", n)
	}
}

func TestAmendFreesWhatItDrops(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	vendor := c.As("vendor")
	for i, stages := range [][]model.Stage{nil, model.Stages} {
		order := c.Place(vendor, "T1", units("A", 5), units("B", 3))
		c.RunStages(stages...)

		_, err := c.Orders.Amend(t.Context(), vendor, fmt.Sprint("short", i), order.ID, []orders.Wanted{units("A", 101)})
		_ = wantRefusal(t, err, model.KindConflict, "order.short")
		if c.Order(order.ID).Status() == model.StatusCancelled {
			t.Fatal("a refused amendment cancelled the original")
		}

		amended, err := c.Orders.Amend(t.Context(), vendor, fmt.Sprint("all", i), order.ID, []orders.Wanted{units("A", 100)})
		c.Must(err)
		wantLevel(t, c, "A", 100, 100)
		wantLevel(t, c, "B", 100, 0)
		if old := c.Order(order.ID); old.Status() != model.StatusCancelled || old.ReplacedByID != amended.ID {
			t.Errorf("the original is %+v", old.Wire())
		}
		_, err = c.Orders.Amend(t.Context(), vendor, fmt.Sprint("stale", i), order.ID, []orders.Wanted{units("B", 1)})
		_ = wantRefusal(t, err, model.KindConflict, "order.already_cancelled")
		_, err = c.Orders.Cancel(t.Context(), vendor, amended.ID, "")
		c.Must(err)
	}
}

func TestEachActorSeesOnlyTheirOwnOrders(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	c.Exec(`UPDATE users SET country = 'CO' WHERE login = 'support'`)
	manager := c.As("manager")
	placed := map[string]*model.Order{}
	for _, shop := range []string{"T1", "T2", "T3"} {
		placed[shop] = c.Place(manager, shop, units("A", 1))
	}
	for login, want := range map[string]string{"vendor": "T3T1", "other": "T2", "shopkeeper": "T1", "support": "T3", "viewer": "T3T2T1"} {
		actor := c.As(login)
		var paged, found, got string
		for query := (orders.Query{Limit: 1, Whole: true}); ; {
			page, err := c.Orders.List(t.Context(), actor, query)
			c.Must(err)
			paged += page.Orders[0].ShopCode
			if query.Before = page.Next; page.Next == 0 {
				break
			}
		}
		for _, shop := range []string{"T3", "T2", "T1"} {
			page, err := c.Orders.List(t.Context(), actor, orders.Query{Number: placed[shop].Number(), Shop: shop, Status: model.StatusPreparing})
			c.Must(err)
			if len(page.Orders) > 0 {
				found += shop
			}
			if _, err := c.Orders.Get(t.Context(), actor, placed[shop].ID); !model.IsKind(err, model.KindNotFound) {
				got += shop
			}
		}
		if paged != want || found != want || got != want {
			t.Errorf("%s lists %s, finds %s and gets %s; want %s", login, paged, found, got, want)
		}
	}
	_, err := c.Orders.Cancel(t.Context(), c.As("other"), placed["T1"].ID, "")
	_ = wantRefusal(t, err, model.KindNotFound, "order.not_found")
}
