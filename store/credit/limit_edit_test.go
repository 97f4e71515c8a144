package credit_test

import (
	"testing"

	"surtido/internal/testenv"
	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/orders"
)

// linger starts a write, and holds it just after it has written to a table, until finish. No other write is held.
func (c company) linger(table string, write func() error) (finish func()) {
	c.t.Helper()
	c.Exec(`
		CREATE SEQUENCE lingerers;
		CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
			AS $$ BEGIN PERFORM pg_advisory_xact_lock(0, 0) WHERE nextval('lingerers') = 1; RETURN NULL; END $$;
		CREATE TRIGGER linger AFTER INSERT OR UPDATE ON ` + table + ` FOR EACH ROW EXECUTE FUNCTION linger()`)
	release, written := c.Hold(`SELECT pg_advisory_xact_lock(0, 0)`), make(chan error, 1)
	go func() { written <- write() }()
	testenv.Eventually(c.t, "the write lingers", func() bool { return c.Waiting() == 1 })
	return func() {
		release()
		c.Must(<-written)
	}
}

func (c company) lingeringOrder() (finish func()) {
	return c.linger("orders", func() error { return errOf(c.order("T1", 800)) })
}

// beside runs work until it waits or ends, then lets the lingering write finish, and gives the work's result.
func (c company) beside(finish func(), work func() error) error {
	c.t.Helper()
	done := make(chan error, 1)
	go func() { done <- work() }()
	testenv.Eventually(c.t, "the work waits or ends", func() bool { return c.Waiting() > 1 || len(done) > 0 })
	finish()
	return <-done
}

var bySystem = catalog.Batch{Actor: model.System}

func refusalOf(outcomes []catalog.Outcome, err error) error {
	if err != nil || outcomes[0].Err == nil {
		return err
	}
	return outcomes[0].Err
}

func TestAFirstLimitCountsAnOrderInFlight(t *testing.T) {
	c := open(t)
	c.refused(c.beside(c.lingeringOrder(), func() error {
		limited := []catalog.ShopChange{{Code: "T1", CreditLimit: catalog.Set(new(int64(1000)))}}
		if err := refusalOf(c.Catalog.SaveShops(t.Context(), bySystem, limited)); err != nil {
			return err
		}
		// Of another product, so that it doesn't wait for the first order's stock.
		request := orders.Request{Shop: "T1", Reference: "R", Lines: []orders.Wanted{{SKU: "B", Units: 3}}}
		imported, err := c.Orders.Import(t.Context(), model.System, []orders.Request{request}, false)
		if err != nil {
			return err
		}
		return imported[0].Err
	}), short)
	c.Verify()
}

func TestAShopKeepsItsCountryWhileItsFirstOrderCommits(t *testing.T) {
	c := open(t)
	c.refused(c.beside(c.lingeringOrder(), func() error {
		return refusalOf(c.Catalog.SaveShops(t.Context(), bySystem, []catalog.ShopChange{{Code: "T1", Warehouse: catalog.Set("BOG")}}))
	}), "catalog.shop_keeps_country")
}

func TestAWarehouseKeepsItsCountryWhileItsFirstOrderCommits(t *testing.T) {
	c := open(t)
	c.refused(c.beside(c.lingeringOrder(), func() error {
		return refusalOf(c.Catalog.SaveWarehouses(t.Context(), bySystem, []catalog.WarehouseChange{{Code: "LIM", Country: catalog.Set("CO")}}))
	}), "catalog.warehouse_keeps_country")
}

func TestARefusedEditWaitsForNoOrder(t *testing.T) {
	c := open(t)
	c.invoice("T3", 100)
	defer c.lingeringOrder()()
	c.refused(refusalOf(c.Catalog.SaveWarehouses(t.Context(), bySystem, []catalog.WarehouseChange{{Code: "BOG", Country: catalog.Set("PE")}})),
		"catalog.warehouse_keeps_country")
	if err := refusalOf(c.Catalog.SaveShops(t.Context(), bySystem, []catalog.ShopChange{{Code: ".."}})); !model.IsKind(err, model.KindInvalid) {
		t.Errorf("a bad code gave %v", err)
	}
}

func TestAnOrderIsNotRestoredToAShopThatIsBeingBlocked(t *testing.T) {
	c := open(t)
	c.cancel(c.invoice("T1", 800))
	finish := c.linger("shops", func() error {
		return refusalOf(c.Catalog.SaveShops(t.Context(), bySystem, []catalog.ShopChange{{Code: "T1", Blocked: catalog.Set(true)}}))
	})
	c.refused(c.beside(finish, func() error {
		return c.Security.Reverse(t.Context(), c.Number(`SELECT id FROM journal WHERE operation = 'order.cancel'`))
	}), "order.shop_blocked")
}
