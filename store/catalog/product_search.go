package catalog

import (
	"context"
	"strconv"
	"strings"

	"surtido/store/internal/db"
	"surtido/store/internal/deals"
	"surtido/store/model"
)

// Product is something sold by the unit or by the case.
type Product struct {
	ID           int64
	SKU          string
	Name         string
	Barcode      string
	UnitsPerCase int
	Category     string
	Version      int
}

// Offer is a product as one shop can buy it now.
type Offer struct {
	Product
	Price     int64 // of one unit before tax, in minor units
	Currency  string
	TaxRate   model.Rate
	Available int64      // units in the shop's warehouse that nobody has reserved
	Discount  model.Rate // from a campaign
}

// ProductQuery chooses a page of products.
type ProductQuery struct {
	Text       string   // words of the name, code or barcode, in any order
	Category   string   // empty: any
	SKUs       []string // if not nil, only these
	Except     []string // SKUs to leave out
	Discounted bool     // in Offers, only those with a discount
	After      string   // a Page's Next
	Limit      int
}

const productColumns = `p.id, p.sku, p.name, p.barcode, p.units_per_case, p.category, p.version`

// Products searches the catalogue, without regard to accents or case. An exact code or barcode comes first.
func (c *Catalog) Products(ctx context.Context, actor model.Actor, query ProductQuery) (Page[Product], error) {
	if err := actor.Require(model.ReadCatalog); err != nil {
		return Page[Product]{}, err
	}
	return FindProducts(query, db.Where{}, func(p Product) string { return p.SKU }, func(clauses string, args []any) ([]Product, error) {
		return db.All[Product](ctx, c.db, `SELECT `+productColumns+` FROM products p `+clauses, args...)
	})
}

// Offers is Products for one shop: only what has a price in its country, with the stock of its warehouse.
func (c *Catalog) Offers(ctx context.Context, actor model.Actor, shopCode string, query ProductQuery) (Page[Offer], error) {
	shop, err := c.Shop(ctx, actor, shopCode)
	if err != nil {
		return Page[Offer]{}, err
	}
	where := db.Where{Args: []any{shop.Country, shop.Currency(), shop.WarehouseID}}
	discounting, err := deals.Discounting(ctx, c.db, shop.AsBuyer())
	if err != nil {
		return Page[Offer]{}, err
	}
	discounts := `campaign_discounts WHERE campaign_id = ANY (` + where.Arg(discounting) + `) AND product_id = p.id`
	if query.Discounted {
		where.And(`EXISTS (SELECT FROM ` + discounts + `)`)
	}
	return FindProducts(query, where, func(o Offer) string { return o.SKU }, func(clauses string, args []any) ([]Offer, error) {
		return db.All[Offer](ctx, c.db, `
			SELECT `+productColumns+`, pr.price, $2::text,
				coalesce(pr.tax_rate, (SELECT tax_rate FROM countries WHERE code = $1)),
				coalesce((SELECT on_hand - reserved FROM stock WHERE warehouse_id = $3 AND product_id = p.id), 0),
				coalesce((SELECT max(rate) FROM `+discounts+`), 0)
			FROM products p JOIN prices pr ON pr.product_id = p.id AND pr.country = $1 `+clauses, args...)
	})
}

// Categories lists the categories that have something on sale in a country.
func (c *Catalog) Categories(ctx context.Context, actor model.Actor, country string) ([]string, error) {
	if err := actor.Require(model.ReadCatalog); err != nil {
		return nil, err
	}
	// It hops through the index from one category to the next.
	return db.Values[string](ctx, c.db, `
		WITH RECURSIVE categories (name) AS (
			SELECT '' UNION ALL SELECT (SELECT min(category) FROM products WHERE category > c.name) FROM categories c WHERE c.name IS NOT NULL)
		SELECT c.name FROM categories c WHERE c.name <> '' AND (
			SELECT true FROM products p WHERE p.category = c.name AND (SELECT true FROM prices WHERE (product_id, country) = (p.id, $1))
			ORDER BY p.category LIMIT 1)
		ORDER BY search_form(c.name)`, model.CodeKey(country))
}

// FindProducts gives the page that q chooses. read runs a query of products p that ends in the clauses WHERE, ORDER BY and LIMIT.
func FindProducts[T any](q ProductQuery, where db.Where, sku func(T) string, read func(clauses string, args []any) ([]T, error)) (Page[T], error) {
	order, best := "p.search, p.id", ""
	if words := searchWords(q.Text); len(words) > 0 {
		containsAll(&where, "p.search", words)
		code := model.CodeKey(model.Clip(q.Text, model.MaxNameLength))
		exact := `p.key = ` + where.Arg(code) + ` OR p.barcode <> '' AND upper(p.barcode) = ANY (` +
			where.Arg([]string{code, strings.TrimPrefix(code, "0")}) + `)`
		first := "search_form(" + where.Arg(words[0]) + ")"
		leading := `p.search >= (SELECT ` + first + `) AND p.search < (SELECT ` + first + ` || chr(1114111))`
		order = `CASE WHEN ` + exact + ` THEN 0 WHEN ` + leading + ` THEN 1
			WHEN strpos(p.search, (SELECT ' ' || ` + first + `)) > 0 THEN 2 ELSE 3 END, ` + order
		best = exact + " OR " + leading
	}
	if q.Category != "" {
		where.And("p.category = ?", model.Storable(strings.TrimSpace(q.Category)))
	}
	if q.SKUs != nil {
		where.And("p.key = ANY (?)", db.Column(q.SKUs, model.CodeKey))
	}
	if len(q.Except) > 0 {
		where.And("p.key <> ALL (?)", db.Column(q.Except, model.CodeKey))
	}
	if q.After != "" {
		where.And("("+order+") > (SELECT "+order+" FROM products p WHERE p.key = ?)", model.CodeKey(q.After))
	}
	size := pageSize(q.Limit)
	ending := " ORDER BY " + order + " LIMIT " + strconv.Itoa(size+1)
	// The first letters typed are in nearly every product. Indexes find the best matches, which then usually fill the page.
	if best != "" {
		if found, err := read("WHERE "+where.SQL()+" AND ("+best+")"+ending, where.Args); err != nil || len(found) > size {
			return newPage(found, size, sku), err
		}
	}
	found, err := read("WHERE "+where.SQL()+ending, where.Args)
	return newPage(found, size, sku), err
}
