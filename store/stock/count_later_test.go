package stock_test

import (
	"testing"

	"surtido/store/model"
	"surtido/store/stock"
	"surtido/store/storetest"
)

func TestALaterCountStandsWhenAWriteIsUndone(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		counter        string
		file, reversed bool
		want           int64
	}{
		"on the shelf":       {counter: "admin", want: 90},
		"in a file":          {counter: "admin", file: true, want: 90},
		"by the same person": {counter: "warehouse", want: 80},
		"since reversed":     {counter: "admin", reversed: true, want: 100},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c, ctx := storetest.Open(t), t.Context()
			c.SetStock("LIM", "A", 100)
			c.SetStock("LIM", "B", 100)
			keeper, counter := c.As("warehouse"), c.As(test.counter)
			id, err := c.Stock.Enter(ctx, keeper, "", entry(stock.Received, stock.Quantity{SKU: "A", Units: 10}, stock.Quantity{SKU: "B", Units: 10}))
			c.Must(err)
			var count int64
			if test.file {
				_, err = c.Stock.Count(ctx, counter, stock.Counts{Counts: []stock.Count{{Place: stock.Place{Warehouse: "LIM", SKU: "A"}, Quantity: 90}}}, false)
			} else {
				line := stock.ShelfLine{Quantity: stock.Quantity{SKU: "A", Units: 90}, Mark: holding(t, c, "A").Mark}
				count, err = c.Stock.CountShelf(ctx, counter, "", stock.ShelfCount{Warehouse: "LIM", Note: "Conteo", Lines: []stock.ShelfLine{line}})
			}
			c.Must(err)
			if test.reversed {
				_, err = c.Stock.Reverse(ctx, model.System, "", count, "Mistake")
				c.Must(err)
			}
			c.Exec(`WITH ordered AS (INSERT INTO reactions (journal_id, user_id, session_id, improper, written_at)
				SELECT j.id, j.actor_id, j.session_id, false, j.at FROM journal j JOIN stock_entries e ON e.journal_id = j.id WHERE e.id = $1
				RETURNING journal_id) INSERT INTO outbox (work, subject_id) SELECT $2, journal_id FROM ordered`, id, model.WorkReact)
			c.Run(c.Security.Judge)
			c.Run(c.Security.React)
			if a, b := c.Level("LIM", "A").OnHand, c.Level("LIM", "B").OnHand; a != test.want || b != 100 {
				t.Errorf("got %d and %d, want %d and 100", a, b, test.want)
			}
			c.Verify()
		})
	}
}
