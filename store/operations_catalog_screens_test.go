package store_test

import (
	"testing"

	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/storetest"
)

func catalogScreenTrials(t *testing.T) map[string]trial {
	t.Helper()
	type write = func(*storetest.Company, model.Actor) error
	rates := func(changes ...catalog.TaxRateChange) write {
		return func(c *storetest.Company, actor model.Actor) error {
			return firstRefusal(c.Catalog.SaveTaxRates(t.Context(), catalog.Batch{Actor: actor}, changes))
		}
	}
	return map[string]trial{
		"countries.save": {
			write: rates(catalog.TaxRateChange{Country: "PE", Rate: 1}, catalog.TaxRateChange{Country: "CO", Rate: 1}),
			later: rates(catalog.TaxRateChange{Country: "PE", Rate: 2000}),
			state: `SELECT code, tax_rate FROM countries`,
		},
		"prices.withdraw": {
			before: func(c *storetest.Company) { c.Exec(`UPDATE prices SET version = 1, tax_rate = 500`) },
			write: func(c *storetest.Company, actor model.Actor) error {
				return c.Catalog.WithdrawPrice(t.Context(), actor, catalog.Withdrawal{ProductID: 1, Country: "PE", Version: 1})
			},
			later: func(c *storetest.Company, actor model.Actor) error {
				return firstRefusal(c.Catalog.SavePrices(t.Context(), catalog.Batch{Actor: actor}, []catalog.PriceChange{{SKU: "A", Country: "CO", Price: 1}}))
			},
			state: `SELECT product_id, country, price, tax_rate FROM prices`,
		},
		"shops.reassign": {
			write: func(c *storetest.Company, actor model.Actor) error {
				from, err := c.Catalog.Portfolio(t.Context(), model.System, c.As("vendor").ID)
				c.Must(err)
				_, err = c.Catalog.ReassignShops(t.Context(), actor, catalog.Reassignment{FromID: from.ID, Version: from.Version, To: "other", All: true})
				return err
			},
			later: func(c *storetest.Company, actor model.Actor) error {
				return firstRefusal(c.Catalog.SaveShops(t.Context(), catalog.Batch{Actor: actor}, []catalog.ShopChange{{Code: "T1", Vendor: catalog.Set("")}}))
			},
			state: `SELECT code, vendor_id FROM shops`,
		},
	}
}
