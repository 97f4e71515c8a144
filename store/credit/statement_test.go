package credit_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/internal/testenv"
	"surtido/store/credit"
	"surtido/store/integrity"
	"surtido/store/model"
	"surtido/store/shipping"
	"surtido/store/storetest"
)

func TestAnInvoiceIsDueByTheWarehousesDay(t *testing.T) {
	t.Parallel()
	url := testenv.Database(t)
	conn, err := pgx.Connect(t.Context(), url)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	if _, err := conn.Exec(t.Context(), `
		CREATE FUNCTION public.clock_timestamp() RETURNS timestamptz LANGUAGE sql RETURN CASE
			WHEN current_query() LIKE '%document_series%' THEN '2027-02-01 04:30Z' ELSE pg_catalog.clock_timestamp() END;
		ALTER DATABASE `+pgx.Identifier{conn.Config().Database}.Sanitize()+` SET search_path = public, pg_catalog`); err != nil {
		t.Fatal(err)
	}
	c := prepare(t, storetest.OpenAt(t, url))
	c.invoice("T3", 500)
	s := c.statement("T3")
	due := *s.Unpaid[0].Due
	if got := s.Lines[0].Date.Format(time.DateOnly) + " " + due.Format(time.DateOnly); got != "2027-01-31 2027-03-02" {
		t.Errorf("dated and due %s", got)
	}
	bogota, _ := model.Zone("America/Bogota")
	midnight := time.Date(2027, 3, 3, 5, 0, 0, 0, time.UTC)
	if credit.AgeOf(due, model.LocalDay(midnight.Add(-time.Second), bogota)) != 0 || credit.AgeOf(due, model.LocalDay(midnight, bogota)) != 1 {
		t.Error("it must be overdue from midnight in Bogotá")
	}
}

func TestAgeingCountsLocalDays(t *testing.T) {
	c := open(t)
	// At any hour, one of the two is on another day than UTC.
	for _, zone := range []string{"Pacific/Kiritimati", "Pacific/Pago_Pago"} {
		c.Exec(`UPDATE warehouses SET time_zone = $1`, zone)
		location, _ := model.Zone(zone)
		today := model.LocalDay(time.Now(), location)
		for i, late := range []int{-1, 0, 1, 30, 31, 60, 61, 90, 91} {
			c.save(credit.BalanceChange{Shop: "T3", Reference: fmt.Sprint(i), Amount: 1 << i, Due: today.AddDate(0, 0, -late)})
		}
		debts, err := c.Credit.Debts(t.Context(), c.vendor, 1, 2, 3)
		c.Must(err)
		if s := c.statement("T3"); s.Today.Equal(today) && (s.Ageing != [...]int64{3, 12, 48, 192, 256} || debts[3] != credit.Debt{Owed: 511, Overdue: 508}) {
			t.Errorf("%s: %v and %v", zone, s.Ageing, debts)
		}
	}
	if debts, err := c.Credit.Debts(t.Context(), c.As("other"), 3); err != nil || len(debts) > 0 {
		t.Errorf("another vendor sees %v, %v", debts, err)
	}
}

func TestACorrectedBalanceKeepsItsPayments(t *testing.T) {
	c := open(t)
	c.save(credit.BalanceChange{Shop: "T3", Reference: "A", Amount: 100}, credit.BalanceChange{Shop: "T3", Reference: "B", Amount: 500})
	c.pay("T3", 300, "b")
	c.save(credit.BalanceChange{Shop: "T3", Reference: "b", Amount: 450}, credit.BalanceChange{Shop: "T3", Reference: "C", Amount: -30})
	c.owes("T3", "70 150 = 220")
	c.Verify()
}

// wander does one thing at random. Many are refused, which must change nothing either.
func (c company) wander(random *rand.Rand, shop string, placed *[]*model.Order) error {
	amount, ctx := 100*(1+random.Int64N(6)), c.t.Context()
	order := (*placed)[len(*placed)-1-random.IntN(min(len(*placed), 6))]
	var err error
	switch random.IntN(14) {
	case 0, 1, 2:
		order, err = c.order(shop, amount)
	case 3:
		order, err = c.Orders.Amend(ctx, c.vendor, "", order.ID, worth(amount))
	case 4:
		return errOf(c.Orders.Cancel(ctx, c.vendor, order.ID, ""))
	case 5, 6, 7:
		c.Drain()
		for _, step := range []shipping.Step{shipping.Ship, shipping.Deliver, shipping.UndoDelivery}[:1+random.IntN(3)] {
			_, err = c.Shipping.MarkOne(ctx, model.System, step, c.Target(order))
		}
		return err
	case 8:
		return c.giveBack(order, 100)
	case 9, 10:
		payment := credit.NewPayment{Shop: shop, Amount: amount - 33}
		if unpaid := c.statement(shop).Unpaid; len(unpaid) > 0 && amount > 300 {
			payment.Invoice = unpaid[random.IntN(len(unpaid))].Reference
		}
		return errOf(c.Credit.Pay(ctx, c.vendor, "", payment))
	case 11:
		return errOf(c.Credit.Pay(ctx, c.vendor, "", credit.NewPayment{Shop: shop, Amount: amount / 4, Refund: true}))
	case 12:
		return c.reverse(c.Number(`SELECT coalesce(max(id), 0) FROM credit_entries`) - random.Int64N(5))
	default:
		c.save(credit.BalanceChange{Shop: shop, Reference: fmt.Sprint(random.IntN(2)), Amount: amount - 300})
		return nil
	}
	if err == nil {
		*placed = append(*placed, order)
	}
	return err
}

func TestAnyHistoryKeepsTheAccountBalanced(t *testing.T) {
	for seed, shop := range []string{"T1", "T3"} {
		t.Run(shop, func(t *testing.T) {
			c, random := open(t), rand.New(rand.NewPCG(7, uint64(seed)))
			c.limit(shop, 2500)
			placed := []*model.Order{c.invoice(shop, 500)}
			for step := range 150 {
				if err := c.wander(random, shop, &placed); err != nil && model.AsError(err) == nil {
					t.Fatal(err)
				}
				s := c.statement(shop)
				oldest := s.Lines[len(s.Lines)-1]
				if oldest.Balance != oldest.Amount || s.Debt() != c.Number(`SELECT coalesce(sum(amount), 0) FROM open_debts`) {
					t.Fatalf("step %d: the lines or the view disagree with %+v", step, s.Account)
				}
			}
			c.Verify()

			whole := c.statement(shop)
			var paged []credit.Line
			for query := (credit.Query{Shop: shop, Limit: 7}); len(paged) == 0 || query.After != ""; {
				page, err := c.Credit.Statement(t.Context(), c.vendor, query)
				c.Must(err)
				paged, query.After = append(paged, page.Lines...), page.Next
			}
			if !slices.Equal(paged, whole.Lines) {
				t.Errorf("%d lines in pages, %d at once", len(paged), len(whole.Lines))
			}
			c.Exec(`DELETE FROM debts`)
			c.Must(errOf(c.Integrity.Rebuild(t.Context())))
			if again := c.statement(shop); again.Ageing != whole.Ageing || again.Usage().Used != whole.Usage().Used {
				t.Errorf("rebuilt %+v from %+v", again.Account, whole.Account)
			}
		})
	}
}

func TestVerifyFindsDamageAndRebuildMendsProjections(t *testing.T) {
	c := open(t)
	c.cancel(c.invoice("T3", 100))
	c.invoice("T3", 500)
	c.Must(c.reverse(c.pay("T3", 50, "").ID))
	c.pay("T3", 200, "")
	c.Mark(c.invoice("T1", 300), shipping.Ship, shipping.Deliver)
	c.Place(c.vendor, "T1", worth(100)...)
	finds := func(damage, invariant string) {
		t.Helper()
		c.Exec(`SET LOCAL session_replication_role = replica; ` + damage)
		findings, err := c.Integrity.Verify(t.Context())
		c.Must(err)
		if !slices.ContainsFunc(integrity.Broken(findings), func(f integrity.Finding) bool { return strings.Contains(f.Invariant, invariant) }) {
			t.Errorf("after %s, only these are broken: %+v", damage, integrity.Broken(findings))
		}
	}
	for _, damage := range []string{
		`UPDATE debts SET due = due + 1`, `DELETE FROM debts WHERE order_id = 3`, `INSERT INTO debts VALUES (99, 0, 2, NULL, 5)`, `INSERT INTO debt_marks VALUES (1, 4)`,
	} {
		finds(damage, "debts follow from its history")
		c.Must(errOf(c.Integrity.Rebuild(t.Context())))
		c.Verify()
	}
	for _, damage := range [][2]string{
		{`UPDATE debts SET owed = -1 WHERE order_id = 2`, "no debt is overpaid"},
		{`SELECT`, "open items add up"},
		{`UPDATE credit_allocations SET order_id = 3 WHERE amount = 200`, "its own shop's debts"},
		{`UPDATE credit_entries SET amount = 51 WHERE kind = 'reversal'`, "opposite of its entry"},
		{`DELETE FROM credit_entries WHERE kind = 'credit_note'`, "each credit note is in"},
		{`UPDATE credit_entries SET order_id = 2 WHERE kind = 'collection'`, "only a delivered cash order"},
	} {
		finds(damage[0], damage[1])
	}
}
