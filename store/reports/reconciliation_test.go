package reports_test

import (
	"slices"
	"sync"
	"testing"
	"time"

	"surtido/store/integrity"
	"surtido/store/model"
	"surtido/store/reports"
	"surtido/store/shipping"
)

const busyDay = "2026-03-10"

// withBusyDay has, in Lima: order 1 ready, 2 partly returned, 3 cancelled, 4 only invoiced and 5 just placed.
func withBusyDay(t *testing.T) fixture {
	t.Helper()
	f := open(t)
	f.Ready("T1", units("A", 4), units("B", 1))
	f.takeBack(f.Mark(f.Ready("T1", units("B", 2)), shipping.Ship), "B", 1)
	f.cancel(f.Ready("T2", units("C", 5)))
	f.Place(model.System, "T2", units("B", 1))
	f.RunStages(model.StageInvoicing)
	f.Place(model.System, "T2", units("B", 3))
	f.tamper(`UPDATE orders SET placed_at = %[1]s; UPDATE documents SET issued_at = %[1]s`, `'2026-03-11 04:59:59+00'`)
	return f
}

func (f fixture) reconcile(day string) reports.Reconciliation {
	f.t.Helper()
	results, err := f.Reports.Reconcile(f.t.Context(), f.As("manager"), day, "lim")
	f.Must(err)
	return results[0]
}

func (f fixture) alerts() (webhooks, mails, banner int64) {
	f.t.Helper()
	banner, err := f.Reports.Unreconciled(f.t.Context(), model.System)
	f.Must(err)
	return f.Number(`SELECT count(*) FROM notices WHERE type = 'reconciliation.differs'`), f.Number(`SELECT count(*) FROM outbox WHERE work = $1`, reports.MailWork), banner
}

func TestWhatIsInFlightIsNoDifferenceAndDamageIs(t *testing.T) {
	t.Parallel()
	f := withBusyDay(t)
	want := reports.Counts{
		Orders: 5, Cancelled: 1, Invoiced: 3, Deducted: 2, Dispatched: 2, ToInvoice: 1, ToDeduct: 2, ToDispatch: 2, OrderedTotal: 9440, InvoicedTotal: 5900,
	}
	if r := f.reconcile(busyDay); r.Counts != want || len(r.Differences) > 0 {
		t.Fatalf("sound books give %+v", r)
	}
	f.Exec(`CREATE SCHEMA sound`)
	tables := []string{"documents", "stock_movements", "order_lines", "orders"}
	for _, table := range tables {
		f.tamper(`CREATE TABLE sound.%[1]s AS TABLE %[1]s`, table)
	}
	var alerted int64
	for _, planted := range []struct {
		damage  string
		rule    integrity.Rule
		example string
	}{
		{`DELETE FROM documents WHERE order_id = 4`, integrity.RuleDocuments, "order 4"},
		{`DELETE FROM documents WHERE order_id = 1 AND kind = 'dispatch_order'`, integrity.RuleDocuments, "order 1"},
		{`UPDATE documents SET order_id = 99 WHERE order_id = 4`, integrity.RuleDocuments, "order 99"},
		{`UPDATE documents SET tax = tax + 1 WHERE number = 'F-LIM-000002'`, integrity.RuleAmounts, "F-LIM-000002"},
		{`UPDATE documents SET net = 1 WHERE order_id = 2 AND kind = 'credit_note'`, integrity.RuleCreditNotes, "order 2"},
		{`UPDATE documents SET serial = 9 WHERE number = 'F-LIM-000004'`, reports.RuleSeries, "F-LIM-000004"},
		{`UPDATE stock_movements SET on_hand = on_hand + 1 WHERE order_id = 1 AND on_hand = -4`, integrity.RuleDeductions, "order 1"},
		{`DELETE FROM stock_movements WHERE order_id = 3 AND on_hand > 0`, integrity.RuleDeductions, "order 3"},
		{`DELETE FROM stock_movements WHERE kind = 'returned'`, integrity.RuleReturnedStock, "order 2"},
		{`UPDATE order_lines SET price = 1 WHERE order_id = 5`, integrity.RuleLines, "order 5"},
	} {
		f.tamper("%s", planted.damage)
		f.reconcile(busyDay)
		r := f.reconcile(busyDay)
		if !slices.ContainsFunc(r.Differences, func(d reports.Difference) bool {
			return d.Rule == planted.rule && slices.Contains(d.Examples, planted.example)
		}) {
			t.Errorf("%s gives %+v", planted.damage, r.Differences)
		}
		if other := f.reconcile("2026-03-11"); len(other.Differences) > 0 || other.Counts.Orders > 0 {
			t.Errorf("the next day has %+v", other)
		}
		alerted++
		if webhooks, mails, banner := f.alerts(); webhooks != alerted || mails != alerted || banner != 1 {
			t.Fatalf("%d kinds of damage gave %d webhooks, %d mails and a banner of %d", alerted, webhooks, mails, banner)
		}
		for _, table := range tables {
			f.tamper(`DELETE FROM %[1]s; INSERT INTO %[1]s TABLE sound.%[1]s`, table)
		}
	}
	f.reconcile(busyDay)
	if _, _, banner := f.alerts(); banner != 0 {
		t.Error("mended books still alert")
	}
}

func TestTheDailyRunCatchesUpOnceHoweverManyRunIt(t *testing.T) {
	t.Parallel()
	f := open(t)
	f.awayFromMidnight()
	f.move(f.Ready("T1", units("A", 1)), time.Now().AddDate(0, 0, -3))
	f.Ready("T3", units("A", 1)) // Its day isn't over.
	f.tamper(`DELETE FROM documents WHERE kind = 'invoice'`)
	var processes sync.WaitGroup
	for range 3 {
		processes.Go(func() {
			if err := f.Reports.ReconcileDue(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	processes.Wait()
	f.Must(f.Reports.ReconcileDue(t.Context()))

	abroad := f.As("manager")
	abroad.Country = "CO"
	for _, each := range []struct {
		actor model.Actor
		query reports.ReconciliationQuery
		want  int
	}{{model.System, reports.ReconciliationQuery{}, 3}, {model.System, reports.ReconciliationQuery{Differing: true}, 1}, {abroad, reports.ReconciliationQuery{}, 0}} {
		page, err := f.Reports.Reconciliations(t.Context(), each.actor, each.query)
		if f.Must(err); len(page.Items) != each.want {
			t.Errorf("%+v in %q gives %+v", each.query, each.actor.Country, page.Items)
		}
	}
	if webhooks, mails, banner := f.alerts(); webhooks != 1 || mails != 1 || banner != 1 {
		t.Errorf("%d webhooks, %d mails and a banner of %d", webhooks, mails, banner)
	}
	if _, err := f.Reports.Reconcile(t.Context(), abroad, busyDay, "LIM"); !model.IsKind(err, model.KindNotFound) {
		t.Errorf("another country's warehouse: %v", err)
	}
	if _, err := f.Reports.Reconcile(t.Context(), abroad, "2999-01-01", ""); !model.IsKind(err, model.KindInvalid) {
		t.Errorf("a day to come: %v", err)
	}
}
