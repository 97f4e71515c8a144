package credit_test

import (
	"testing"

	"surtido/internal/testenv"
	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/orders"
)

// besideAnOrder starts an edit while T1's first order, of 800, is about to commit, and gives the edit's result.
func (c company) besideAnOrder(edit func() error) error {
	c.t.Helper()
	c.Exec(`
		CREATE FUNCTION linger() RETURNS trigger LANGUAGE plpgsql SET lock_timeout = 0
			AS 'BEGIN PERFORM pg_advisory_xact_lock(0, 0); RETURN NULL; END';
		CREATE TRIGGER linger AFTER INSERT ON orders FOR EACH ROW WHEN (NEW.net + NEW.tax = 800) EXECUTE FUNCTION linger()`)
	release := c.Hold(`SELECT pg_advisory_xact_lock(0, 0)`)
	waiting := func() int64 {
		return c.Number(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`)
	}
	placed, edited := make(chan error, 1), make(chan error, 1)
	go func() { placed <- errOf(c.order("T1", 800)) }()
	testenv.Eventually(c.t, "the order lingers", func() bool { return waiting() == 1 })
	go func() { edited <- edit() }()
	testenv.Eventually(c.t, "the edit waits or ends", func() bool { return waiting() > 1 || len(edited) > 0 })
	release()
	c.Must(<-placed)
	return <-edited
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
	c.refused(c.besideAnOrder(func() error {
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
	c.refused(c.besideAnOrder(func() error {
		return refusalOf(c.Catalog.SaveShops(t.Context(), bySystem, []catalog.ShopChange{{Code: "T1", Warehouse: catalog.Set("BOG")}}))
	}), "catalog.shop_keeps_country")
}

func TestAWarehouseKeepsItsCountryWhileItsFirstOrderCommits(t *testing.T) {
	c := open(t)
	c.refused(c.besideAnOrder(func() error {
		return refusalOf(c.Catalog.SaveWarehouses(t.Context(), bySystem, []catalog.WarehouseChange{{Code: "LIM", Country: catalog.Set("CO")}}))
	}), "catalog.warehouse_keeps_country")
}
