package shipping_test

import (
	"errors"
	"slices"
	"sync"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/model"
	"surtido/store/shipping"
	"surtido/store/storetest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var units = storetest.Units

func wantRefusal(t *testing.T, err error, kind model.ErrorKind, key string) {
	t.Helper()
	if refusal := model.AsError(err); refusal == nil || refusal.Kind != kind || refusal.Key != key {
		t.Fatalf("got %v, want %s %s", err, kind, key)
	}
}

// race runs two writes at once, and says whether the first won. The other must get a conflict.
func race(t *testing.T, first, second func() error) (firstWon bool) {
	t.Helper()
	var a, b error
	var both sync.WaitGroup
	both.Go(func() { a = first() })
	both.Go(func() { b = second() })
	if both.Wait(); (a == nil) == (b == nil) || !model.IsKind(errors.Join(a, b), model.KindConflict) {
		t.Fatalf("got %v and %v", a, b)
	}
	return a == nil
}

func TestMarkingManyTakesThoseThatItCan(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	ready, cancelled, abroad := c.Ready("T1", units("A", 5)), c.Ready("T1", units("A", 1)), c.Ready("T3", units("A", 1))
	_, err := c.Orders.Cancel(t.Context(), model.System, cancelled.ID, "")
	c.Must(err)
	preparing := c.Place(model.System, "T1", units("B", 1))
	c.Exec(`UPDATE users SET country = 'PE' WHERE login = 'warehouse'`)
	targets := []shipping.Target{{OrderID: ready.ID}, {OrderID: ready.ID}, {OrderID: cancelled.ID}, {OrderID: abroad.ID}, {OrderID: preparing.ID}}

	for _, first := range []string{"changed", ""} {
		marked, err := c.Shipping.Mark(t.Context(), c.As("warehouse"), shipping.Ship, targets...)
		c.Must(err)
		got := make([]string, len(marked))
		for i, m := range marked {
			if m.Changed {
				got[i] = "changed"
			} else if m.Refusal != nil {
				got[i] = m.Refusal.Key
			}
		}
		if want := []string{first, "", "shipping.is.cancelled", "order.not_found", "shipping.is.preparing"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if n := c.Number(`SELECT count(*) FROM journal WHERE operation = 'order.ship'`); n != 1 {
		t.Errorf("%d journal entries", n)
	}
	_, err = c.Shipping.MarkOne(t.Context(), model.System, shipping.Deliver, shipping.Target{OrderID: abroad.ID})
	wantRefusal(t, err, model.KindConflict, "shipping.is.ready")
	_, err = c.Shipping.Notes(t.Context(), model.System, []int64{ready.ID, cancelled.ID})
	wantRefusal(t, err, model.KindConflict, "shipping.is.cancelled")
	c.Verify()
}

func TestShippingAndCancellingAtOnce(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	keeper, vendor := c.As("warehouse"), c.As("vendor")
	left := int64(100)
	for range 15 {
		order := c.Ready("T1", units("A", 2))
		shipped := race(t, func() error {
			_, err := c.Shipping.MarkOne(t.Context(), keeper, shipping.Ship, shipping.Target{OrderID: order.ID})
			return err
		}, func() error {
			_, err := c.Orders.Cancel(t.Context(), vendor, order.ID, "")
			return err
		})
		if shipped {
			left -= 2
		}
	}
	if got := c.Level("LIM", "A").OnHand; got != left {
		t.Errorf("%d on hand, want %d", got, left)
	}
	c.Verify()
}

func TestSecurityLeavesAShipmentThatAnotherHasDelivered(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	own, others, intruder := c.Ready("T1", units("A", 1)), c.Ready("T1", units("A", 1)), c.As("warehouse")
	_, err := c.Shipping.Mark(t.Context(), intruder, shipping.Ship, c.Target(own), c.Target(others))
	c.Must(err)
	for _, step := range []shipping.Step{shipping.Deliver, shipping.UndoDelivery} {
		_, err = c.Shipping.MarkOne(t.Context(), c.As("admin"), step, c.Target(others))
		c.Must(err)
	}
	_, err = c.Shipping.MarkOne(t.Context(), intruder, shipping.Deliver, c.Target(own))
	c.Must(err)
	for _, pick := range []string{"max", "min"} {
		c.Must(c.Security.Reverse(t.Context(), c.Number(`SELECT `+pick+`(id) FROM journal WHERE actor_id = $1`, intruder.ID)))
	}
	if a, b := c.Order(own.ID).Status(), c.Order(others.ID).Status(); a != model.StatusReady || b != model.StatusShipped {
		t.Errorf("got %s and %s", a, b)
	}
	c.Verify()
}

func TestBoardPagesAndSearchesOneWarehouse(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	for _, shop := range []string{"T1", "T3", "T2", "T1", "T1"} {
		c.Ready(shop, units("A", 2), units("B", 1))
	}
	c.Mark(c.Order(5), shipping.Ship)
	lima := c.Order(1).WarehouseID
	c.Exec(`UPDATE users SET country = 'CO' WHERE login = 'support'`)
	for _, test := range []struct {
		login string
		query shipping.BoardQuery
		want  []int64
		next  int64
	}{
		{"viewer", shipping.BoardQuery{View: shipping.Ready, Limit: 2}, []int64{1, 3}, 3},
		{"viewer", shipping.BoardQuery{View: shipping.Ready, After: 3}, []int64{4}, 0},
		{"viewer", shipping.BoardQuery{View: shipping.OnTheRoad}, []int64{5}, 0},
		{"viewer", shipping.BoardQuery{Text: " d-lim-000002 "}, []int64{3}, 0},
		{"viewer", shipping.BoardQuery{Text: "t1", After: 5}, []int64{4, 1}, 0},
		{"viewer", shipping.BoardQuery{Text: "\x00\xff"}, nil, 0},
		{"support", shipping.BoardQuery{View: shipping.Ready}, nil, 0},
	} {
		test.query.WarehouseID = lima
		board, err := c.Shipping.Board(t.Context(), c.As(test.login), test.query)
		c.Must(err)
		var got []int64
		for _, row := range board.Rows {
			if got = append(got, row.OrderID); row.Units != 3 || row.Version != c.Order(row.OrderID).Shipment().Version {
				t.Errorf("got %+v", row)
			}
		}
		if !slices.Equal(got, test.want) || board.Next != test.next {
			t.Errorf("%+v: got %v, then %d", test, got, board.Next)
		}
	}
	list, err := c.Shipping.PickingList(t.Context(), c.As("viewer"), []int64{1, 3, 3})
	if c.Must(err); len(list.Picks) != 2 || list.Picks[0].Units != 4 || list.Picks[1].Orders != 2 {
		t.Errorf("got %+v", list.Picks)
	}
	_, err = c.Shipping.PickingList(t.Context(), model.System, []int64{1, 2})
	wantRefusal(t, err, model.KindInvalid, "shipping.mixed_warehouses")
}
