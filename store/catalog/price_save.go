package catalog

import (
	"cmp"
	"context"
	"strconv"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// PriceChange sets what a product costs in a country.
type PriceChange struct {
	SKU     string
	Country string
	Version int              // the one that the editor saw; zero: any
	Price   int64            // of one unit before tax, in minor units
	TaxRate Optional[*int64] // in hundredths of a percent; nil: the country's standard
}

// SavePrices carries out changes in one transaction, and gives an outcome for each. Orders keep the prices they have.
func (c *Catalog) SavePrices(ctx context.Context, batch Batch, changes []PriceChange) ([]Outcome, error) {
	return save(ctx, c, savePrices, batch, changes)
}

type priceRecord struct {
	ProductID int64  `json:"product_id"`
	Country   string `json:"country"`
	Price     int64  `json:"price"`
	TaxRate   *int64 `json:"tax_rate"`
}

func (r priceRecord) identity() string { return strconv.FormatInt(r.ProductID, 10) + "/" + r.Country }

var savePrices = declare(table[priceRecord]{
	name: "prices", key: []string{"product_id", "country"}, columns: []string{"price", "tax_rate"}, check: checkPrice, removable: true,
}, draftPrices)

func draftPrices(ctx context.Context, s *scope, changes []PriceChange) ([]draft[priceRecord], error) {
	products, err := s.idsByKey(ctx, `SELECT key, id FROM products WHERE key = ANY ($1)`,
		db.Column(changes, func(c PriceChange) string { return c.SKU }))
	return db.Column(changes, func(c PriceChange) draft[priceRecord] {
		blank := priceRecord{ProductID: products[model.CodeKey(c.SKU)], Country: model.CodeKey(c.Country)}
		if blank.ProductID == 0 {
			return refused[priceRecord](model.Invalid("catalog.unknown_product", "Code", quoted(c.SKU)))
		}
		return draft[priceRecord]{blank: blank, version: c.Version, edit: func(r *priceRecord) error {
			r.Price = c.Price
			c.TaxRate.copyTo(&r.TaxRate)
			return nil
		}}
	}), err
}

func checkPrice(_ context.Context, s *scope, _ *priceRecord, after priceRecord) error {
	if after.TaxRate != nil {
		if err := checkRange("tax_rate", float64(*after.TaxRate)/100, 0, 100); err != nil {
			return err
		}
	}
	return cmp.Or(s.checkCountry(after.Country), checkAmount("price", after.Price, model.MaxPrice, after.Country))
}
