package catalog_test

import (
	"context"
	"fmt"
	"reflect"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/model"
)

func TestMain(m *testing.M) { testenv.Main(m) }

type fixture struct {
	*catalog.Catalog
	t   *testing.T
	ctx context.Context
	db  *db.DB
}

var system = catalog.Batch{Actor: model.System}

// newFixture has warehouses BOG, MDE and LIM, and the vendors ana and beto.
func newFixture(t *testing.T) fixture {
	t.Helper()
	t.Parallel()
	d := must(db.Open(t.Context(), testenv.Database(t), "test", 4))
	t.Cleanup(d.Close)
	f := fixture{catalog.New(d), t, t.Context(), d}
	f.exec(`INSERT INTO users (login, key, name, role) VALUES ('ana', 'ANA', 'Ana', 'vendor'), ('beto', 'BETO', 'Beto', 'vendor'), ('vera', 'VERA', 'Vera', 'viewer')`)
	f.gives(outcomes(f.SaveWarehouses(f.ctx, system, []catalog.WarehouseChange{
		warehouse("BOG", "CO"), warehouse("MDE", "co"), warehouse("LIM", "PE"),
	})), "changed", "changed", "changed")
	return f
}

func warehouse(code, country string) catalog.WarehouseChange {
	return catalog.WarehouseChange{Code: code, Name: catalog.Set(code), Country: catalog.Set(country)}
}

func product(sku, name, barcode string) catalog.ProductChange {
	return catalog.ProductChange{SKU: sku, Name: catalog.Set(name), Barcode: catalog.Set(barcode)}
}

func shop(code, name, warehouse, vendor string) catalog.ShopChange {
	return catalog.ShopChange{Code: code, Name: catalog.Set(name), Warehouse: catalog.Set(warehouse), Vendor: catalog.Set(vendor)}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (f fixture) exec(sql string, args ...any) { must(db.Exec(f.ctx, f.db, sql, args...)) }

func (f fixture) query(sql string) []string { return must(db.Values[string](f.ctx, f.db, sql)) }

func (f fixture) products(changes ...catalog.ProductChange) []string {
	return outcomes(f.SaveProducts(f.ctx, system, changes))
}

func (f fixture) prices(changes ...catalog.PriceChange) []string {
	return outcomes(f.SavePrices(f.ctx, system, changes))
}

func (f fixture) shops(changes ...catalog.ShopChange) []string {
	return outcomes(f.SaveShops(f.ctx, system, changes))
}

func (f fixture) gives(got []string, want ...string) {
	f.t.Helper()
	if len(got)+len(want) > 0 && !reflect.DeepEqual(got, want) {
		f.t.Errorf("got  %q\nwant %q", got, want)
	}
}

func outcomes(all []catalog.Outcome, err error) []string {
	if err != nil {
		return []string{fmt.Sprint("failed: ", err)}
	}
	return db.Column(all, func(o catalog.Outcome) string {
		switch {
		case o.Err != nil:
			return o.Err.Key
		case o.Changed:
			return "changed"
		default:
			return "same"
		}
	})
}
