package reports_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"surtido/store/integrity"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/reports"
	"surtido/store/shipping"
)

func TestSalesAreTheSameFoldedOrNotAndEachSeesOnlyTheirOwn(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.awayFromMidnight()
	f.takeBack(f.Mark(f.Ready("T1", units("A", 10), units("B", 2)), shipping.Ship), "A", 4)
	f.cancel(f.Ready("T1", units("C", 5)))
	f.Place(model.System, "T2", units("B", 1))
	f.Place(model.System, "T3", units("C", 3))
	// A shop's sales stay with whoever sold them.
	f.Exec(`UPDATE shops SET vendor_id = (SELECT id FROM users WHERE login = 'other') WHERE key = 'T3'`)
	manager, vendor, local := f.As("manager"), f.As("vendor"), f.As("manager")
	local.Country = "PE"

	today := reports.Query{Period: reports.Today}
	for range 2 {
		f.want(manager, today, reports.Warehouses, "COP 6000.00: BOG=600000/1 PEN 45.00: LIM=4500/3")
		f.want(manager, today, reports.Vendors, "COP 6000.00: vendor=600000/1 PEN 45.00: vendor=3500/2 other=1000/1")
		f.want(local, today, reports.Products, "PEN 45.00: B=3000/3 A=1500/6")
		f.want(vendor, today, reports.Products, "COP 6000.00: C=600000/3 PEN 35.00: B=2000/2 A=1500/6")
		f.want(vendor, today, reports.Vendors, "COP 6000.00: vendor=600000/1 PEN 35.00: vendor=3500/2")
		f.want(manager, reports.Query{Vendor: "OTHER", Warehouse: "lim"}, reports.Products, "PEN 10.00: B=1000/1")
		f.want(local, reports.Query{Skip: 1, Limit: 1}, reports.Products, "PEN 45.00: A=1500/6")
		f.want(local, reports.Query{Period: reports.Yesterday}, reports.Products, "PEN 0.00:")
		peru := f.sales(local, today).Countries[0]
		if want := (reports.Figures{Orders: 3, Cancellations: 1, Ordered: 7500, Cancelled: 2000, Returned: 1000, Net: 4500}); peru.Figures != want || peru.Speed.Ready != 2 {
			t.Errorf("Peru has %+v and %+v", peru.Figures, peru.Speed)
		}
		f.fold()
	}

	for _, refused := range []struct {
		actor model.Actor
		query reports.Query
		kind  model.ErrorKind
	}{
		{local, reports.Query{Country: "CO"}, model.KindNotFound},
		{local, reports.Query{Warehouse: "BOG"}, model.KindNotFound},
		{vendor, reports.Query{Vendor: "other"}, model.KindNotFound},
		{manager, reports.Query{Vendor: "admin"}, model.KindNotFound},
		{f.As("shopkeeper"), reports.Query{}, model.KindForbidden},
		{manager, reports.Query{From: "2027-02-02", To: "2027-02-01"}, model.KindInvalid},
		{manager, reports.Query{From: "2020-01-01", To: "2025-01-01"}, model.KindInvalid},
		{manager, reports.Query{From: "2027-02-30"}, model.KindInvalid},
	} {
		if _, err := f.Reports.Sales(t.Context(), refused.actor, refused.query); !model.IsKind(err, refused.kind) {
			t.Errorf("%+v as %s: %v", refused.query, refused.actor.Login, err)
		}
	}
	f.Verify()
}

func TestAnOrderBelongsToItsWarehousesDay(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.move(f.Place(model.System, "T3", units("C", 1)), time.Date(2027, 2, 1, 4, 30, 0, 0, time.UTC))
	january := reports.Query{Country: "CO", From: "2027-01-01", To: "2027-01-31"}
	february := reports.Query{Country: "CO", From: "2027-02-01", To: "2027-02-28"}
	for range 2 {
		f.want(model.System, january, reports.Products, "COP 2000.00: C=200000/1")
		f.want(model.System, february, reports.Products, "COP 0.00:")
		if hours := f.sales(model.System, reports.Query{Country: "CO", From: "2027-01-31"}).Countries[0].Series; hours[23].Orders != 1 {
			t.Errorf("the hours of 31 January: %v", hours)
		}
		f.fold()
	}

	f.Exec(`UPDATE warehouses SET time_zone = 'America/Santiago' WHERE key = 'BOG'`)
	f.Verify()
	f.Must(f.Reports.FoldIfDue(t.Context()))
	f.want(model.System, january, reports.Products, "COP 0.00:")
	f.want(model.System, february, reports.Products, "COP 2000.00: C=200000/1")
	f.Verify()
}

func TestTimeToLogistics(t *testing.T) {
	t.Parallel()
	f := open(t)
	for range 20 {
		f.Place(model.System, "T1", units("A", 1))
	}
	f.Drain()
	f.Place(model.System, "T1", units("A", 1))
	f.tamper(`UPDATE orders o SET placed_at = e.at - o.id * interval '1 s' FROM order_events e WHERE e.order_id = o.id AND e.kind = 'ready'`)
	f.fold()
	speed := f.sales(model.System, reports.Query{Country: "PE"}).Countries[0].Speed
	if speed.Ready != 20 || (speed.Median-10*time.Second).Abs() > 200*time.Millisecond || (speed.P95-19*time.Second).Abs() > 380*time.Millisecond {
		t.Errorf("waits of 1 to 20 s give %+v", speed)
	}
}

func TestAShortageCountsOnceAndOnlyWhatTheShopWentWithout(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.awayFromMidnight()
	ctx, vendor := t.Context(), f.As("vendor")
	for _, sku := range []string{"A", "B", "C"} {
		f.SetStock("LIM", sku, 8)
	}
	refused := func(_ *model.Order, err error) {
		t.Helper()
		if refusal := model.AsError(err); refusal == nil || refusal.Key != "order.short" {
			t.Fatalf("not refused as short: %v", err)
		}
	}
	lost := func(want string) {
		t.Helper()
		peru := f.sales(model.System, reports.Query{Country: "PE"}).Countries[0]
		peru.Net = peru.Lost
		if got := listed(reports.Report{Countries: []reports.Country{peru}}, reports.Shortages); got != want {
			t.Errorf("lost %s, want %s", got, want)
		}
	}
	f.Place(vendor, "T1", units("A", 1)) // before the refusal, so no part of what it asked for

	wanted, key := []orders.Wanted{units("A", 10), units("B", 1)}, orders.CartKey{Shop: "T1"}
	cart, err := f.Orders.ClearCart(ctx, vendor, key)
	f.Must(err)
	for range 2 {
		refused(f.Orders.ConfirmCart(ctx, vendor, key, cart.Token, wanted))
		refused(f.Orders.Place(ctx, vendor, "", orders.Request{Shop: "T1", Lines: []orders.Wanted{units("A", 9)}}))
	}
	lost("PEN 25.00: A=2500/10")
	f.Place(vendor, "T1", units("A", 7), units("B", 1))
	lost("PEN 7.50: A=750/3")

	held := f.Place(vendor, "T1", units("C", 5))
	refused(f.Orders.Amend(ctx, vendor, "", held.ID, []orders.Wanted{units("C", 12)}))
	lost("PEN 35.50: C=2800/7 A=750/3")
	_, err = f.Orders.Amend(ctx, vendor, "", held.ID, []orders.Wanted{units("C", 8)})
	f.Must(err)
	lost("PEN 23.50: C=1600/4 A=750/3")

	file := []orders.Request{
		{Shop: "T2", Reference: "R1", Lines: []orders.Wanted{units("B", 9)}}, {Shop: "T2", Reference: "R2", Lines: []orders.Wanted{units("B", 2)}},
	}
	_, err = f.Orders.Import(ctx, model.System, file, true)
	f.Must(err)
	lost("PEN 23.50: C=1600/4 A=750/3")
	_, err = f.Orders.Import(ctx, model.System, file, false)
	f.Must(err)
	lost("PEN 93.50: B=7000/7 C=1600/4 A=750/3")
	f.want(f.As("other"), reports.Query{}, reports.Shortages, "PEN 20.00: B=7000/7")

	// Three days later they are folded, the file is sent again, and the shop buys: none of it changes them.
	f.tamper(`UPDATE shortages SET day = day - 3, day_ends = day_ends - interval '3 days'; UPDATE orders SET placed_at = placed_at - interval '3 days'`)
	f.fold()
	_, err = f.Orders.Import(ctx, model.System, file, false)
	f.Must(err)
	f.Place(model.System, "T2", units("B", 2))
	lost("PEN 93.50: B=7000/7 C=1600/4 A=750/3")
	f.Verify()
}

// The second opinion comes from the documents, which reports never add up.
func TestAnyPeriodOfARandomHistoryEqualsItsDocuments(t *testing.T) {
	t.Parallel()
	f, random := open(t), rand.New(rand.NewPCG(7, 2027))
	first := time.Date(2025, 11, 1, 0, 0, 0, 0, time.UTC)
	for i := range 24 {
		sku := []string{"A", "B", "C"}[random.IntN(3)]
		order := f.Ready([]string{"T1", "T2", "T3"}[random.IntN(3)], units(sku, 2+random.Int64N(4)), units("A", 1))
		switch random.IntN(4) {
		case 0:
			f.cancel(order)
		case 1:
			f.takeBack(f.Mark(order, shipping.Ship), sku, 1)
			f.takeBack(order, sku, 1)
		}
		f.move(order, first.Add(time.Duration(random.IntN(120*24))*time.Hour+time.Minute))
		f.tamper(`UPDATE order_events SET at = at + interval '20 days' WHERE order_id = %[1]d AND kind IN ('cancelled', 'part_returned', 'returned');
			UPDATE documents SET issued_at = issued_at + interval '20 days' WHERE order_id = %[1]d AND kind = 'credit_note'`, order.ID)
		if i == 7 || i == 15 {
			f.fold()
		}
	}
	for range 40 {
		from := first.AddDate(0, 0, random.IntN(130)-5)
		query := reports.Query{
			From: from.Format(time.DateOnly), To: from.AddDate(0, 0, random.IntN(130)).Format(time.DateOnly), Vendor: []string{"", "vendor"}[random.IntN(2)],
		}
		for _, c := range f.sales(model.System, query).Countries {
			want := f.Number(`
				SELECT coalesce(sum(CASE kind WHEN 'invoice' THEN d.net WHEN 'credit_note' THEN -d.net END), 0)
				FROM documents d JOIN orders o ON o.id = order_id JOIN users u ON u.id = o.vendor_id
				WHERE currency = $1 AND date(issued_at AT TIME ZONE 'America/Lima') BETWEEN $2 AND $3 AND $4 IN ('', login)`, c.Currency, c.From, c.To, query.Vendor)
			got := map[string]int64{"net": c.Net, "series": 0}
			for _, point := range c.Series {
				got["series"] += point.Net
			}
			for _, list := range []reports.List{reports.Warehouses, reports.Vendors, reports.Products} {
				got[string(list)] = 0
				for _, row := range c.Lists[list].Rows {
					got[string(list)] += row.Net
				}
			}
			for what, sum := range got {
				if sum != want {
					t.Errorf("%+v in %s: %s gives %d, the documents %d", query, c.Code, what, sum, want)
				}
			}
		}
	}
	f.Verify()
}

func TestAFoldWaitsForAnOlderTransaction(t *testing.T) {
	t.Parallel()
	f := open(t)
	slow := f.Ready("T1", units("A", 1))
	f.fold()
	tx, err := f.Pool.Begin(t.Context())
	f.Must(err)
	defer tx.Rollback(t.Context())
	_, err = tx.Exec(t.Context(), `INSERT INTO order_events (order_id, kind, stage, attempt) VALUES ($1, 'cancelled', '', 0)`, slow.ID)
	f.Must(err)
	f.Place(model.System, "T1", units("B", 1))
	f.Run(f.Reports.Fold)
	f.want(model.System, reports.Query{Country: "PE"}, reports.Products, "PEN 12.50: B=1000/1 A=250/1")
	f.Must(tx.Commit(t.Context()))
	f.fold()
	f.want(model.System, reports.Query{Country: "PE"}, reports.Products, "PEN 10.00: B=1000/1")
}

func TestVerifyFindsDamagedRollupsAndRebuildMendsThem(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.awayFromMidnight()
	f.cancel(f.Ready("T1", units("A", 2), units("B", 1)))
	f.Ready("T3", units("C", 2))
	f.fold()
	before := f.sales(model.System, reports.Query{})
	for _, damage := range []string{
		`DELETE FROM rollups WHERE vendor_id <> 0`,
		`UPDATE rollups SET cells = cells || '\x020202' WHERE products`,
		`UPDATE rollups SET cells = '\xff' WHERE monthly`,
		`UPDATE rollups SET start = start - 1 WHERE NOT monthly`,
		`DELETE FROM rollup_position`,
	} {
		f.Exec(damage)
		findings, err := f.Integrity.Verify(t.Context())
		f.Must(err)
		if !slices.ContainsFunc(findings, func(f integrity.Finding) bool { return f.Broken > 0 }) {
			t.Errorf("verify misses %s", damage)
		}
		_, err = f.Integrity.Rebuild(t.Context())
		f.Must(err)
		if f.fold(); !reflect.DeepEqual(f.sales(model.System, reports.Query{}), before) {
			t.Errorf("not as before after %s", damage)
		}
	}
	f.Verify()
}

func TestDebtIsAgedByCountryAndLimitedToItsReader(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.awayFromMidnight()
	f.Exec(`UPDATE shops SET terms_days = 30`)
	f.Ready("T3", units("C", 1))
	f.Ready("T2", units("B", 1))
	for _, late := range []int{0, 30, 31, 91} {
		f.Exec(`UPDATE debts SET due = (SELECT date(now() AT TIME ZONE min(time_zone)) FROM warehouses) - $2::int WHERE order_id = $1`, f.Ready("T1", units("B", 1)).ID, late)
	}
	for login, want := range map[string]string{
		"manager": "COP [238000 0 0 0 0] PEN [2360 1180 1180 0 1180] ",
		"vendor":  "COP [238000 0 0 0 0] PEN [1180 1180 1180 0 1180] ",
		"other":   "PEN [1180 0 0 0 0] ",
	} {
		countries, err := f.Reports.Debt(t.Context(), f.As(login), reports.Query{})
		f.Must(err)
		got := ""
		for _, c := range countries {
			got += fmt.Sprint(c.Currency, " ", c.Ageing, " ")
		}
		if got != want {
			t.Errorf("%s sees %s", login, got)
		}
	}
}
