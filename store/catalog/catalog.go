// Package catalog holds what is sold, from where and to whom: products, prices, warehouses and shops.
package catalog

import (
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
)

// Catalog reads and changes the catalogue.
type Catalog struct{ db *db.DB }

// New makes a Catalog.
func New(d *db.DB) *Catalog { return &Catalog{db: d} }

// Operations lists the catalogue's writes.
func Operations() []gate.Declaration {
	return []gate.Declaration{
		saveWarehouses.Declaration, saveProducts.Declaration, savePrices.Declaration, saveShops.Declaration,
		saveTaxRates.Declaration, withdrawPrice.Declaration, reassignShops.Declaration, saveCompanies.Declaration,
	}
}
