package catalog

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Price is a product's terms in one country, where it may have none yet.
type Price struct {
	Product      Product `db:"-"`
	Country      string
	Amount       *int64      // of one unit before tax, in minor units; nil: it isn't on sale there
	OwnRate      *model.Rate // nil: it follows the standard
	StandardRate model.Rate
	Version      int // zero if it isn't on sale
}

// Rate is the one that an order would be taxed at.
func (p Price) Rate() model.Rate {
	if p.OwnRate != nil {
		return *p.OwnRate
	}
	return p.StandardRate
}

// Net is the amount of a price that is on sale.
func (p Price) Net() model.Money {
	return model.Money{Minor: *p.Amount, Currency: currencyOf(p.Country)}
}

// Gross is Net with its tax.
func (p Price) Gross() model.Money {
	gross := p.Net()
	gross.Minor += p.Rate().Of(gross.Minor)
	return gross
}

// PriceFilter narrows a list of prices.
type PriceFilter string

// The filters. Any other keeps every product.
const (
	OnSale      PriceFilter = "priced"
	NotOnSale   PriceFilter = "unpriced"
	WithOwnRate PriceFilter = "own_rate"
)

var priceConditions = map[PriceFilter]string{
	OnSale: "pr.price IS NOT NULL", NotOnSale: "pr.product_id IS NULL", WithOwnRate: "pr.tax_rate IS NOT NULL",
}

// Prices searches the products, each with its terms in a country.
func (c *Catalog) Prices(ctx context.Context, actor model.Actor, country string, filter PriceFilter, query ProductQuery) (Page[Price], error) {
	if err := requireCountry(actor, country); err != nil {
		return Page[Price]{}, err
	}
	var where db.Where
	where.And("c.code = ?", country)
	if condition := priceConditions[filter]; condition != "" {
		where.And(condition)
	}
	return FindProducts(query, where, func(p Price) string { return p.Product.SKU }, func(clauses string, args []any) ([]Price, error) {
		return c.prices(ctx, actor, clauses, args...)
	})
}

// PricesOf gives a product's terms in each country that the actor works in.
func (c *Catalog) PricesOf(ctx context.Context, actor model.Actor, productID int64) ([]Price, error) {
	prices, err := c.prices(ctx, actor, `WHERE p.id = $1 AND c.code = ANY ($2) ORDER BY array_position($2, c.code)`, productID, CountriesOf(actor))
	if err == nil && len(prices) == 0 {
		err = model.NotFound("error.not_found")
	}
	return prices, err
}

func (c *Catalog) prices(ctx context.Context, actor model.Actor, clauses string, args ...any) ([]Price, error) {
	if err := actor.Require(model.BrowseCatalog); err != nil {
		return nil, err
	}
	type row struct {
		Product
		Price
	}
	rows, err := db.All[row](ctx, c.db, `
		SELECT `+productColumns+`, c.code, pr.price, pr.tax_rate, c.tax_rate, coalesce(pr.version, 0)
		FROM products p CROSS JOIN countries c LEFT JOIN prices pr ON pr.product_id = p.id AND pr.country = c.code `+clauses, args...)
	return db.Column(rows, func(r row) Price {
		r.Price.Product = r.Product
		return r.Price
	}), err
}
