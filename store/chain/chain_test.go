package chain_test

import (
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"surtido/internal/testenv"
	"surtido/store/model"
	"surtido/store/storetest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var oneA = storetest.Units("A", 1)

func invoiceOf(c *storetest.Company, order *model.Order) string {
	if invoice := c.Order(order.ID).Document(model.Invoice); invoice != nil {
		return invoice.Number
	}
	return ""
}

func TestAFailedOrderLeavesNoGapAndDelaysNoOther(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	vendor := c.As("vendor")
	first, second, third := c.Place(vendor, "T1", oneA), c.Place(vendor, "T1", oneA), c.Place(vendor, "T1", oneA)
	// It dies at the last moment, when its number has been taken.
	c.Exec(fmt.Sprintf(`CREATE CONSTRAINT TRIGGER dies AFTER INSERT ON documents INITIALLY DEFERRED
		FOR EACH ROW WHEN (NEW.order_id = %d) EXECUTE FUNCTION refuse_change()`, second.ID))
	c.Drain()
	if c.Order(third.ID).Status() != model.StatusReady || invoiceOf(c, second) != "" {
		t.Fatal("the failure should be the second order's alone")
	}
	c.Exec(`DROP TRIGGER dies ON documents`)
	testenv.Eventually(t, "the second order resumes", func() bool { c.Drain(); return invoiceOf(c, second) != "" })
	got := []string{invoiceOf(c, first), invoiceOf(c, third), invoiceOf(c, second)}
	if want := []string{"F-LIM-000001", "F-LIM-000002", "F-LIM-000003"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
	c.Verify()
}

func TestEachSeriesIsItsOwn(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	vendor := c.As("vendor")
	first := c.Place(vendor, "T1", oneA)
	c.Place(vendor, "T1", oneA)
	c.Drain()
	cancelled, err := c.Orders.Cancel(t.Context(), vendor, first.ID, "")
	c.Must(err)
	third, abroad := c.Place(vendor, "T1", oneA), c.Place(vendor, "T3", oneA)
	c.Drain()
	got := []string{cancelled.Document(model.CreditNote).Number, invoiceOf(c, third), invoiceOf(c, abroad)}
	if want := []string{"NC-LIM-000001", "F-LIM-000003", "F-BOG-000001"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestInvoicesKeepTheWarehousesDay(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	// At any hour, at least one of these is on another day than UTC.
	for _, name := range []string{"Pacific/Kiritimati", "Etc/GMT+12"} {
		c.Exec(`UPDATE warehouses SET time_zone = $1`, name)
		order := c.Place(model.System, "T3", oneA)
		c.Drain()
		invoice := c.Order(order.ID).Document(model.Invoice)
		zone, err := time.LoadLocation(name)
		c.Must(err)
		if invoice.Date.Format(time.DateOnly) != invoice.IssuedAt.In(zone).Format(time.DateOnly) || invoice.Due.Sub(invoice.Date) != 30*24*time.Hour {
			t.Errorf("in %s: %+v", name, invoice)
		}
	}
}

func TestRepeatedDeliveriesHaveOneEffect(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	for range 20 {
		c.Place(model.System, "T1", oneA)
	}
	for _, stage := range slices.Concat(model.Stages, model.Stages) {
		var workers sync.WaitGroup
		for range 3 {
			workers.Go(func() {
				_, err := c.Pool.Exec(t.Context(), `INSERT INTO outbox (work, subject_id) SELECT $1, id FROM orders ORDER BY id ON CONFLICT DO NOTHING`, stage)
				if _, runErr := c.Chain.Run(t.Context(), stage); err != nil || runErr != nil {
					t.Error(err, runErr)
				}
			})
		}
		workers.Wait()
		testenv.Eventually(t, "every delivery is done", func() bool {
			c.RunStages(stage)
			return c.Number(`SELECT count(*) FROM outbox WHERE work = $1`, stage) == 0
		})
	}
	if documents, left := c.Number(`SELECT count(*) FROM documents`), c.Level("LIM", "A").OnHand; documents != 40 || left != 80 {
		t.Errorf("%d documents, %d left", documents, left)
	}
	c.Verify()
}

func TestNothingIsHandedOverUntilItsWriteIsCleared(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	honest, intruder, improper := c.As("vendor"), c.As("vendor"), c.As("other")
	c.Exec(`UPDATE sessions SET trust = 'flagged' WHERE id = $1`, intruder.SessionID)
	c.Exec(`UPDATE users SET role = 'viewer' WHERE login = 'other'`)
	orders := []*model.Order{c.Place(honest, "T1", oneA), c.Place(intruder, "T1", oneA), c.Place(improper, "T2", oneA)}
	// Neither a demotion nor a promotion after the write may change its verdict.
	c.Exec(`UPDATE users SET role = CASE login WHEN 'vendor' THEN 'viewer' ELSE 'admin' END WHERE login IN ('vendor', 'other')`)
	statuses := func() (all []model.Status) {
		for _, order := range orders {
			all = append(all, c.Order(order.ID).Status())
		}
		return all
	}

	c.RunStages(model.Stages...)
	c.Run(c.Chain.Release)
	if got := statuses(); !slices.Equal(got, []model.Status{model.StatusPreparing, model.StatusInReview, model.StatusPreparing}) {
		t.Errorf("before the detector: %v", got)
	}
	testenv.Eventually(t, "the honest order is ready", func() bool { c.Drain(); return statuses()[0] == model.StatusReady })
	if got := statuses(); got[1] != model.StatusInReview || got[2] == model.StatusReady {
		t.Errorf("after the detector: %v", got)
	}
}

func TestDispatchRefusesAndAsksForAPerson(t *testing.T) {
	t.Parallel()
	for reason, damage := range map[string]string{
		"refusal.shop_blocked":      `UPDATE shops SET blocked = true`,
		"refusal.no_invoice":        `ALTER TABLE documents DISABLE TRIGGER append_only; DELETE FROM documents`,
		"refusal.deduction_differs": `ALTER TABLE order_lines DISABLE TRIGGER append_only; UPDATE order_lines SET units = 2`,
	} {
		c := storetest.Open(t)
		order := c.Place(model.System, "T1", oneA)
		c.RunStages(model.StageInvoicing, model.StageStock)
		c.Exec(damage)
		c.Drain()
		wire := c.Order(order.ID).Wire()
		if wire.Status != model.StatusInReview || wire.DispatchNumber != nil || wire.Stages[2].State != model.StageRefused ||
			c.Number(`SELECT count(*) FROM inbox_items WHERE cause = 'refused' AND reason = $1`, reason) != 1 {
			t.Errorf("%s: %+v", reason, wire)
		}
	}
}
