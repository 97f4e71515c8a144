package catalog_test

import (
	"strings"
	"sync"
	"testing"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

func TestSaveChangesOnlyWhatIsSet(t *testing.T) {
	f := newFixture(t)
	f.gives(f.products(product("a1", "Arroz", "7 701234"), product("A1 ", "Arroz", "7701234")), "changed", "same")
	f.gives(f.products(catalog.ProductChange{SKU: "A1", Version: 1, UnitsPerCase: catalog.Set[int64](12)}), "changed")
	f.gives(f.products(catalog.ProductChange{SKU: "A1", Version: 1, Name: catalog.Set("Tarde")}), "catalog.stale")
	f.gives(outcomes(f.SaveProducts(f.ctx, catalog.Batch{Actor: model.System, DryRun: true}, []catalog.ProductChange{
		product("A1", "Otro", ""), product("B1", "Nuevo", ""),
	})), "changed", "changed")
	f.gives(f.query(`SELECT concat_ws(' ', sku, name, barcode, units_per_case, version) FROM products`), "a1 Arroz 7701234 12 2")
}

func TestBadChangesAreRefusedOneByOne(t *testing.T) {
	f := newFixture(t)
	f.gives(f.products(
		product("", "a", ""), product("B\x00", "b", ""), product("C", " ", ""), product("D", "d\x00", ""), product("E", strings.Repeat("e", 201), ""),
		product("F", "f", "7.5E+12"), catalog.ProductChange{SKU: "G", Name: catalog.Set("g"), UnitsPerCase: catalog.Set[int64](0)}, product("H", "h", ""),
	), "catalog.required", "catalog.bad_code", "catalog.required", "error.text_unreadable", "error.text_too_long",
		"catalog.bad_barcode", "catalog.out_of_range", "changed")
	f.gives(f.prices(
		catalog.PriceChange{SKU: "G", Country: "CO"}, catalog.PriceChange{SKU: "H", Country: "AR"}, catalog.PriceChange{SKU: "H", Country: "CO", Price: -1},
		catalog.PriceChange{SKU: "H", Country: "CO", TaxRate: catalog.Set(new(int64(10_001)))},
	), "catalog.unknown_product", "catalog.unknown_country", "catalog.out_of_range", "catalog.out_of_range")
	halfPlaced := shop("T", "t", "BOG", "")
	halfPlaced.Latitude = catalog.Set(new(4.6))
	f.gives(f.shops(shop("T", "t", "XXX", ""), shop("T", "t", "BOG", "vera"), halfPlaced, catalog.ShopChange{Code: "T", Name: catalog.Set("t")}),
		"catalog.unknown_warehouse", "catalog.unknown_vendor", "catalog.half_a_position", "catalog.required")
	f.gives(outcomes(f.SaveWarehouses(f.ctx, system, []catalog.WarehouseChange{
		{Code: "BOG", TimeZone: catalog.Set("Local")}, {Code: "BOG", TimeZone: catalog.Set("America/Bogotá")}, {Code: "MDE", Country: catalog.Set("CL")},
	})), "catalog.unknown_zone", "catalog.unknown_zone", "changed")
	f.gives(f.query(`SELECT time_zone FROM warehouses ORDER BY id`), "America/Bogota", "America/Santiago", "America/Lima")
}

func TestAmountsNeverChangeCurrency(t *testing.T) {
	f := newFixture(t)
	onCredit := shop("T1", "Uno", "BOG", "")
	onCredit.CreditLimit = catalog.Set(new(int64(500)))
	f.shops(onCredit)
	f.gives(outcomes(f.SaveWarehouses(f.ctx, system, []catalog.WarehouseChange{warehouse("BOG", "PE")})), "catalog.warehouse_keeps_country")
	f.gives(f.shops(shop("T1", "Uno", "LIM", ""), shop("T1", "Uno", "MDE", "")), "catalog.limit_in_old_currency", "changed")
	onCredit.Warehouse = catalog.Set("LIM")
	f.gives(f.shops(onCredit), "changed")
}

func TestStaffOfOneCountryChangeOnlyIt(t *testing.T) {
	f := newFixture(t)
	f.products(product("A", "a", ""))
	f.shops(shop("T1", "Uno", "BOG", ""))
	f.exec(`INSERT INTO sessions (user_id, role, expires_at) VALUES (3, 'manager', 'infinity')`)
	peru := catalog.Batch{Actor: model.Actor{ID: 3, SessionID: 1, Role: model.RoleManager, Country: "PE"}}
	const refused = "catalog.other_country"
	f.gives(outcomes(f.SavePrices(f.ctx, peru, []catalog.PriceChange{{SKU: "A", Country: "CO"}, {SKU: "A", Country: "PE"}})), refused, "changed")
	f.gives(outcomes(f.SaveShops(f.ctx, peru, []catalog.ShopChange{shop("T1", "Uno", "LIM", ""), shop("T2", "Dos", "BOG", "")})), refused, refused)
	f.gives(outcomes(f.SaveWarehouses(f.ctx, peru, []catalog.WarehouseChange{warehouse("MDE", "PE"), warehouse("LIM", "CO")})), refused, refused)
	peru.Actor.Role = model.RoleViewer
	f.gives(outcomes(f.SaveProducts(f.ctx, peru, nil)), "failed: error.forbidden")
}

func TestOneOfManyEditorsOfAVersionWins(t *testing.T) {
	f := newFixture(t)
	f.products(product("A", "a", ""))
	var editors sync.WaitGroup
	for _, name := range strings.Split("bcdefghi", "") {
		editors.Go(func() { f.products(catalog.ProductChange{SKU: "A", Version: 1, Name: catalog.Set(name)}) })
	}
	editors.Wait()
	f.gives(f.query(`SELECT version::text FROM products`), "2")
}

func TestInversesKeepLaterWrites(t *testing.T) {
	f := newFixture(t)
	reverser := gate.NewReverser(f.db, catalog.Operations())
	lastEntry := func() int64 { return must(db.Values[int64](f.ctx, f.db, `SELECT max(id) FROM journal`))[0] }
	price := func(sku string, amount int64) catalog.PriceChange {
		return catalog.PriceChange{SKU: sku, Country: "CO", Price: amount}
	}

	f.products(product("A", "a", ""), product("B", "b", ""), product("C", "c", ""), product("D", "d", ""))
	if err := model.AsError(reverser.Reverse(f.ctx, lastEntry())); err == nil || err.Key != "catalog.addition_stays" {
		t.Errorf("undoing new products gave %v", err)
	}

	f.prices(price("A", 100), price("B", 100))
	f.prices(price("A", 2), price("A", 1), price("B", 1), price("C", 2), price("C", 1), price("D", 1))
	improper := lastEntry()
	f.prices(price("B", 120), price("D", 130))
	must(0, reverser.Reverse(f.ctx, improper))
	f.gives(f.query(`SELECT sku || price FROM prices JOIN products ON id = product_id ORDER BY 1`), "A100", "B120", "D130")

	f.shops(shop("T1", "Uno", "BOG", "ana"))
	f.shops(catalog.ShopChange{Code: "T1", Vendor: catalog.Set("beto"), Name: catalog.Set("Mía"), CreditLimit: catalog.Set(new(int64(9)))})
	improper = lastEntry()
	f.shops(catalog.ShopChange{Code: "T1", Name: catalog.Set("Nueva"), Phone: catalog.Set("555")})
	must(0, reverser.Reverse(f.ctx, improper))
	f.gives(f.query(`SELECT concat_ws(' ', name, vendor_id, phone, credit_limit, version) FROM shops`), "Nueva 1 555 4")

	f.products(product("A", "mal", "1"))
	improper = lastEntry()
	f.products(catalog.ProductChange{SKU: "A", Barcode: catalog.Set("2")})
	must(0, reverser.Reverse(f.ctx, improper))
	f.gives(f.query(`SELECT name || barcode FROM products WHERE key = 'A'`), "a2")

	must(f.SaveWarehouses(f.ctx, system, []catalog.WarehouseChange{warehouse("MDE", "MX")}))
	improper = lastEntry()
	must(f.SaveWarehouses(f.ctx, system, []catalog.WarehouseChange{{Code: "MDE", Name: catalog.Set("Medellín")}}))
	must(0, reverser.Reverse(f.ctx, improper))
	f.gives(f.query(`SELECT concat_ws(' ', name, country, time_zone) FROM warehouses WHERE key = 'MDE'`), "Medellín CO America/Bogota")
}
