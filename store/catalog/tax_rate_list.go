package catalog

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Taxes is how one country taxes what is sold there.
type Taxes struct {
	Country  string
	Standard model.Rate
	Version  int
	Uses     []RateUse // the standard first, then from the highest
}

// RateUse is how many prices have a rate of their own or, if Rate is nil, follow the standard.
type RateUse struct {
	Rate   *model.Rate
	Prices int
}

// Taxes lists the countries that the actor works in.
func (c *Catalog) Taxes(ctx context.Context, actor model.Actor) ([]Taxes, error) {
	return c.taxes(ctx, actor, CountriesOf(actor)...)
}

// TaxesOf is Taxes for one country.
func (c *Catalog) TaxesOf(ctx context.Context, actor model.Actor, country string) (Taxes, error) {
	if err := requireCountry(actor, country); err != nil {
		return Taxes{}, err
	}
	all, err := c.taxes(ctx, actor, country)
	if err != nil {
		return Taxes{}, err
	}
	return all[0], nil
}

func (c *Catalog) taxes(ctx context.Context, actor model.Actor, countries ...string) ([]Taxes, error) {
	if err := actor.Require(model.BrowseCatalog); err != nil {
		return nil, err
	}
	return db.All[Taxes](ctx, c.db, `
		WITH uses AS MATERIALIZED (SELECT country, tax_rate AS rate, count(*) AS prices FROM prices WHERE country = ANY ($1) GROUP BY 1, 2)
		SELECT code, tax_rate, version, (SELECT json_agg(uses ORDER BY rate DESC) FROM uses WHERE country = code)
		FROM countries WHERE code = ANY ($1) ORDER BY array_position($1, code)`, countries)
}

// CountriesOf lists the codes of the countries that the actor works in.
func CountriesOf(actor model.Actor) []string {
	if actor.Country != "" {
		return []string{actor.Country}
	}
	return db.Column(model.Countries, func(c model.Country) string { return c.Code })
}

func requireCountry(actor model.Actor, country string) error {
	if _, known := model.CountryByCode(country); !known || !actor.WorksIn(country) {
		return model.NotFound("error.not_found")
	}
	return nil
}
