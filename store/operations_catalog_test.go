package store_test

import (
	"testing"

	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/storetest"
)

func catalogTrials(t *testing.T) map[string]trial {
	t.Helper()
	type write = func(*storetest.Company, model.Actor) error
	warehouse := func(change catalog.WarehouseChange) write {
		return func(c *storetest.Company, actor model.Actor) error {
			return firstRefusal(c.Catalog.SaveWarehouses(t.Context(), catalog.Batch{Actor: actor}, []catalog.WarehouseChange{change}))
		}
	}
	product := func(change catalog.ProductChange) write {
		return func(c *storetest.Company, actor model.Actor) error {
			return firstRefusal(c.Catalog.SaveProducts(t.Context(), catalog.Batch{Actor: actor}, []catalog.ProductChange{change}))
		}
	}
	prices := func(changes ...catalog.PriceChange) write {
		return func(c *storetest.Company, actor model.Actor) error {
			return firstRefusal(c.Catalog.SavePrices(t.Context(), catalog.Batch{Actor: actor}, changes))
		}
	}
	shop := func(change catalog.ShopChange) write {
		return func(c *storetest.Company, actor model.Actor) error {
			return firstRefusal(c.Catalog.SaveShops(t.Context(), catalog.Batch{Actor: actor}, []catalog.ShopChange{change}))
		}
	}
	text := catalog.Set[string]
	return map[string]trial{
		"warehouses.save": {
			write: warehouse(catalog.WarehouseChange{Code: "LIM", Name: text("Wrong"), TimeZone: text("America/Bogota")}),
			later: warehouse(catalog.WarehouseChange{Code: "LIM", Name: text("Lima Norte")}),
			state: `SELECT code, name, time_zone FROM warehouses`,
		},
		"products.save": {
			write: product(catalog.ProductChange{SKU: "A", Name: text("Wrong"), Category: text("Wrong")}),
			later: product(catalog.ProductChange{SKU: "A", Category: text("Granos")}),
			state: `SELECT sku, name, category FROM products`,
		},
		"prices.save": {
			write: prices(catalog.PriceChange{SKU: "A", Country: "PE", Price: 1}, catalog.PriceChange{SKU: "B", Country: "PE", Price: 1}),
			later: prices(catalog.PriceChange{SKU: "A", Country: "PE", Price: 275}),
			state: `SELECT product_id, country, price FROM prices`,
		},
		"shops.save": {
			write: shop(catalog.ShopChange{Code: "T1", Vendor: text("other"), Phone: text("1")}),
			later: shop(catalog.ShopChange{Code: "T1", Phone: text("999 111 222")}),
			state: `SELECT code, vendor_id, phone FROM shops`,
		},
	}
}

func firstRefusal(outcomes []catalog.Outcome, err error) error {
	if err == nil && outcomes[0].Err != nil {
		return outcomes[0].Err
	}
	return err
}
