package catalog_test

import (
	"testing"
	"time"

	"surtido/store/catalog"
	"surtido/store/internal/db"
)

func TestAVendorOfOneCountryIsGivenOnlyItsShops(t *testing.T) {
	f := newFixture(t)
	f.gives(f.shops(shop("OLD", "Old", "LIM", "ana")), "changed")
	f.exec(`UPDATE users SET country = 'CO' WHERE login = 'ana'`)
	const elsewhere = "catalog.vendor_elsewhere"
	f.gives(f.shops(
		shop("A", "A", "LIM", "ana"), shop("A", "A", "BOG", "ana"), catalog.ShopChange{Code: "A", Warehouse: catalog.Set("LIM")},
		shop("A", "A", "LIM", "beto"), shop("A", "A", "LIM", "ana"), shop("OLD", "Renamed", "LIM", "ana"),
	), elsewhere, "changed", elsewhere, "changed", elsewhere, "changed")
}

func TestAShopKeepsItsCountryWhileItsFirstPaymentCommits(t *testing.T) {
	f := newFixture(t)
	f.gives(f.shops(shop("A", "A", "LIM", "ana")), "changed")
	moved := make(chan []string)
	if err := f.db.Transact(f.ctx, func(tx *db.Tx) error {
		must(db.Exec(f.ctx, tx, `
			INSERT INTO credit_entries (shop_id, kind, amount, due, reference, method, note)
			SELECT id, 'payment', -100, current_date, '', 'cash', '' FROM shops FOR NO KEY UPDATE`))
		go func() { moved <- f.shops(shop("A", "A", "BOG", "ana")) }()
		for len(f.query(`SELECT state FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`)) == 0 {
			time.Sleep(time.Millisecond)
		}
		return nil
	}); err != nil {
		t.Fatal(err)
	}
	f.gives(<-moved, "catalog.shop_keeps_country")
}
