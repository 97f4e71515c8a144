package stock_test

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/shipping"
	"surtido/store/stock"
	"surtido/store/storetest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func entry(kind stock.Kind, lines ...stock.Quantity) stock.NewEntry {
	return stock.NewEntry{Kind: kind, Warehouse: "lim", Destination: "bog", Note: "Proveedor", Lines: lines}
}

func itemOf(c *storetest.Company, sku string) stock.Item {
	return stock.Item{WarehouseID: c.Number(`SELECT id FROM warehouses WHERE key = 'LIM'`), ProductID: c.Number(`SELECT id FROM products WHERE key = $1`, sku)}
}

func holding(t *testing.T, c *storetest.Company, sku string) stock.Holding {
	t.Helper()
	h, err := c.Stock.Holding(t.Context(), model.System, itemOf(c, sku))
	c.Must(err)
	return h
}

func wantKind(t *testing.T, err error, kind model.ErrorKind) {
	t.Helper()
	if !model.IsKind(err, kind) {
		t.Fatalf("got %v, want %s", err, kind)
	}
}

func TestReversedReceipt(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	c.SetStock("LIM", "A", 0)
	keeper := c.As("warehouse")
	id, err := c.Stock.Enter(t.Context(), keeper, "", entry(stock.Received, stock.Quantity{SKU: "A", Units: 2}))
	c.Must(err)

	order := c.Place(model.System, "T1", storetest.Units("A", 1))
	_, err = c.Stock.Reverse(t.Context(), keeper, "", id, "Mistake")
	wantKind(t, err, model.KindConflict)
	_, err = c.Orders.Cancel(t.Context(), model.System, order.ID, "")
	c.Must(err)

	_, err = c.Stock.Reverse(t.Context(), keeper, "", id, "Mistake")
	c.Must(err)
	_, err = c.Orders.Place(t.Context(), model.System, "", orders.Request{Shop: "T1", Lines: []orders.Wanted{storetest.Units("A", 1)}})
	if wantKind(t, err, model.KindConflict); holding(t, c, "A").OnShelf() != 0 || c.Level("LIM", "A") != (stock.Level{}) {
		t.Errorf("got %+v", holding(t, c, "A"))
	}
	c.Verify()
}

func TestAnEntryIsMadeOnceAndReversedOnce(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	keeper := c.As("warehouse")
	var taps sync.WaitGroup
	for range 4 {
		taps.Go(func() {
			if id, err := c.Stock.Enter(t.Context(), keeper, "form", entry(stock.Transferred, stock.Quantity{SKU: "B", Cases: 6, Units: 1})); id != 1 {
				t.Errorf("got %d, %v", id, err)
			}
		})
	}
	if taps.Wait(); c.Level("LIM", "B").OnHand != 75 || c.Level("BOG", "B").OnHand != 125 {
		t.Fatalf("got %+v and %+v", c.Level("LIM", "B"), c.Level("BOG", "B"))
	}
	var wins atomic.Int32
	for range 4 {
		taps.Go(func() {
			if _, err := c.Stock.Reverse(t.Context(), keeper, "", 1, "Mistake"); err == nil {
				wins.Add(1)
			} else if model.AsError(err).Key != "stock.already_reversed" {
				t.Error(err)
			}
		})
	}
	taps.Wait()
	c.Must(c.Security.Reverse(t.Context(), c.Number(`SELECT journal_id FROM stock_entries WHERE id = 1`)))
	entries, _, err := c.Stock.Entries(t.Context(), keeper, c.Number(`SELECT id FROM warehouses WHERE key = 'BOG'`), 0, 0)
	if c.Must(err); wins.Load() != 1 || c.Level("LIM", "B").OnHand != 100 || len(entries) != 2 || entries[1].ReversedByID != entries[0].ID {
		t.Errorf("%d reversals left %+v and %+v", wins.Load(), c.Level("LIM", "B"), entries)
	}
	c.Verify()
}

func TestABadEntryChangesNothing(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	c.Place(model.System, "T1", storetest.Units("B", 60))
	c.Exec(`UPDATE users SET country = 'PE' WHERE login = 'warehouse'`)
	good := stock.Quantity{SKU: "A", Units: 1}
	for name, e := range map[string]stock.NewEntry{
		"no lines":        entry(stock.Received),
		"unknown product": entry(stock.Received, good, stock.Quantity{SKU: "\x00", Units: 1}),
		"twice":           entry(stock.Received, good, good),
		"negative":        entry(stock.Received, good, stock.Quantity{SKU: "B", Units: -1}),
		"overflowing":     entry(stock.Received, good, stock.Quantity{SKU: "B", Cases: 1 << 62, Units: 1}),
		"reserved":        entry(stock.Adjusted, good, stock.Quantity{SKU: "B", Units: -41}),
		"abroad":          entry(stock.Transferred, good),
		"to itself":       {Kind: stock.Transferred, Warehouse: "LIM", Destination: " lim", Lines: []stock.Quantity{good}},
		"no reason":       {Kind: stock.Adjusted, Warehouse: "LIM", Lines: []stock.Quantity{good}},
		"unreadable note": {Kind: stock.Received, Warehouse: "LIM", Note: "\xff", Lines: []stock.Quantity{good}},
	} {
		if _, err := c.Stock.Enter(t.Context(), c.As("warehouse"), "", e); model.AsError(err) == nil || c.Level("LIM", "A").OnHand != 100 {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func count(t *testing.T, c *storetest.Company, found, mark int64, settled bool) error {
	t.Helper()
	line := stock.ShelfLine{Quantity: stock.Quantity{SKU: "A", Units: found}, Mark: mark, Settled: settled}
	_, err := c.Stock.CountShelf(t.Context(), model.System, "", stock.ShelfCount{Warehouse: "LIM", Note: "Aisle 1", Lines: []stock.ShelfLine{line}})
	return err
}

// Three units are really missing. Whatever happens around the count, and whenever the shelf is looked at, the books end right.
func TestACountTakenWhileOrdersFlow(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	c.SetStock("LIM", "A", 1000)
	shelf, random, asked := int64(1000), rand.New(rand.NewPCG(6, 1)), 0
	var waiting []*model.Order
	happen := func() {
		switch what := random.IntN(6); {
		case what < 2 || waiting == nil:
			waiting = append(waiting, c.Ready("T1", storetest.Units("A", 5)))
		case what == 2:
			_, err := c.Orders.Cancel(t.Context(), model.System, waiting[0].ID, "")
			waiting = slices.Concat(waiting[1:])
			c.Must(err)
		case what == 3:
			c.Mark(waiting[0], shipping.Ship)
			waiting, shelf = slices.Concat(waiting[1:]), shelf-5
		case what == 4:
			_, err := c.Stock.Enter(t.Context(), model.System, "", entry(stock.Received, stock.Quantity{SKU: "A", Units: 7}))
			shelf += 7
			c.Must(err)
		default: // A colleague counts too.
			c.Must(count(t, c, shelf, holding(t, c, "A").Mark, false))
		}
	}
	for round := range 24 {
		shelf -= 3
		mark, found := holding(t, c, "A").Mark, shelf
		happen()
		happen()
		countedAfter := round%2 == 0
		if countedAfter {
			found = shelf
		}
		err := count(t, c, found, mark, false)
		if refusal := model.AsError(err); refusal != nil && refusal.Details[0].Key == stock.ShelfMoved {
			if asked++; countedAfter {
				mark = refusal.Details[0].Args["Mark"].(int64)
			}
			happen()
			err = count(t, c, found, mark, true)
		}
		if c.Must(err); holding(t, c, "A").OnShelf() != shelf {
			t.Fatalf("round %d: the shelf has %d, and the books %+v", round, shelf, holding(t, c, "A"))
		}
	}
	if asked == 0 || asked == 24 {
		t.Errorf("asked %d times", asked)
	}
	c.Ready("T1", storetest.Units("A", 5))
	wantKind(t, count(t, c, 4, holding(t, c, "A").Mark, false), model.KindConflict)
	c.Verify()
}

func TestHistoryShowsTheLevelAfterEachMovement(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	c.Mark(c.Ready("T1", storetest.Units("A", 5)), shipping.Ship)
	want := []stock.Balance{{OnHand: 95}, {OnHand: 95, Unshipped: 5}, {OnHand: 100, Reserved: 5}, {OnHand: 100}}
	for _, carried := range []bool{true, false} {
		var got []stock.Balance
		for next := (stock.Cursor{}); got == nil || next.Before != 0; {
			moved, cursor, err := c.Stock.History(t.Context(), c.As("viewer"), itemOf(c, "A"), next, 1)
			c.Must(err)
			if got, next = append(got, moved[0].After), cursor; !carried {
				next = stock.Cursor{Before: cursor.Before}
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("got %v", got)
		}
	}
	c.Exec(`UPDATE users SET country = 'CO' WHERE login = 'viewer'`)
	_, _, err := c.Stock.History(t.Context(), c.As("viewer"), itemOf(c, "A"), stock.Cursor{}, 0)
	wantKind(t, err, model.KindNotFound)
}

func TestLowStockFollowsTheMinimum(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	keeper, item := c.As("warehouse"), itemOf(c, "B")
	c.SetStock("LIM", "C", 0)
	c.Must(c.Stock.SetMinimum(t.Context(), keeper, stock.Minimum{Item: item, Units: 90}))
	wantKind(t, c.Stock.SetMinimum(t.Context(), keeper, stock.Minimum{Item: item, Units: 5}), model.KindConflict)
	low := func(text string) (skus string) {
		page, err := c.Stock.Holdings(t.Context(), keeper, stock.HoldingQuery{WarehouseID: item.WarehouseID, OnlyLow: true, ProductQuery: catalog.ProductQuery{Text: text}})
		c.Must(err)
		for _, h := range page.Items {
			skus += h.SKU
		}
		return skus
	}
	before := low("")
	if c.Place(model.System, "T1", storetest.Units("B", 10)); before != "C" || low("") != "BC" || low("cafe") != "B" {
		t.Errorf("got %q, then %q", before, low(""))
	}
}
