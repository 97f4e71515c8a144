package catalog

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// MaxPhoneShops is the most shops that a phone keeps.
const MaxPhoneShops = 5000

// PhoneShops lists the shops that a vendor or a shopkeeper keeps on their phone, and whether more were left out. Staff keep none.
func (c *Catalog) PhoneShops(ctx context.Context, actor model.Actor) (shops []Shop, more bool, err error) {
	if actor.Role.IsStaff() {
		return nil, false, nil
	}
	shops, err = c.shops(ctx, actor, db.Where{}, MaxPhoneShops+1)
	return shops[:min(len(shops), MaxPhoneShops)], len(shops) > MaxPhoneShops, err
}

// BookEntry is a product on sale in a country. It says nothing of stock or discounts.
type BookEntry struct {
	ID                           int64
	SKU, Name, Barcode, Category string
	Price                        int64
	TaxRate                      model.Rate
	UnitsPerCase                 int64
}

// PriceBook lists all that is on sale in a country, by id.
func (c *Catalog) PriceBook(ctx context.Context, actor model.Actor, country string) ([]BookEntry, error) {
	if err := actor.Require(model.ReadCatalog); err != nil {
		return nil, err
	}
	return db.All[BookEntry](ctx, c.db, `
		SELECT p.id, p.sku, p.name, p.barcode, p.category, o.price, o.tax_rate, o.units_per_case
		FROM offers o JOIN products p ON p.id = o.product_id WHERE o.country = $1 ORDER BY p.id`, country)
}

// PriceBookStamp changes whenever a country's PriceBook does, and costs far less to read. Versions only grow.
func (c *Catalog) PriceBookStamp(ctx context.Context, actor model.Actor, country string) (string, error) {
	if err := actor.Require(model.ReadCatalog); err != nil {
		return "", err
	}
	stamp, _, err := db.Value[string](ctx, c.db, `
		SELECT concat_ws(' ', count(*), sum(version), (SELECT sum(version) FROM products), (SELECT tax_rate FROM countries WHERE code = $1))
		FROM prices WHERE country = $1`, country)
	return stamp, err
}

// RequirePricesOf refuses an actor who has no business with a country's prices.
func (c *Catalog) RequirePricesOf(ctx context.Context, actor model.Actor, country string) error {
	var where db.Where
	where.And("w.country = ?", model.Storable(country))
	shops, err := c.shops(ctx, actor, where, 1)
	if err == nil && len(shops) == 0 {
		return model.NotFound("error.not_found")
	}
	return err
}
