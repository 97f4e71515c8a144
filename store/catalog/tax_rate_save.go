package catalog

import (
	"cmp"
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// TaxRateChange sets a country's standard rate, which every price with no rate of its own follows.
type TaxRateChange struct {
	Country string
	Version int   // the one that the editor saw; zero: any
	Rate    int64 // in hundredths of a percent
}

// SaveTaxRates carries out changes in one transaction, and gives an outcome for each. Orders keep the rates they have.
func (c *Catalog) SaveTaxRates(ctx context.Context, batch Batch, changes []TaxRateChange) ([]Outcome, error) {
	return save(ctx, c, saveTaxRates, batch, changes)
}

type countryRecord struct {
	Code    string `json:"code"`
	TaxRate int64  `json:"tax_rate"`
}

func (r countryRecord) identity() string { return r.Code }

var saveTaxRates = declare(table[countryRecord]{
	name: "countries", key: []string{"code"}, columns: []string{"tax_rate"},
	check: func(_ context.Context, s *scope, _ *countryRecord, after countryRecord) error {
		return cmp.Or(s.checkCountry(after.Code), checkRange("tax_rate", float64(after.TaxRate)/100, 0, 100))
	},
}, func(_ context.Context, _ *scope, changes []TaxRateChange) ([]draft[countryRecord], error) {
	return db.Column(changes, func(c TaxRateChange) draft[countryRecord] {
		return draft[countryRecord]{blank: countryRecord{Code: model.CodeKey(c.Country)}, version: c.Version, edit: func(r *countryRecord) error {
			r.TaxRate = c.Rate
			return nil
		}}
	}), nil
})
