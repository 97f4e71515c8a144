package catalog

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Company is the distributor as its documents name it in one country.
type Company struct {
	Country   string `json:"country"`
	LegalName string `json:"legal_name"`
	TaxID     string `json:"tax_id"`
	Address   string `json:"address"`
	Phone     string `json:"phone"`
	Footer    string `json:"footer"`
}

// SavedCompany is a Company as it stands.
type SavedCompany struct {
	Company
	Version int
}

// Companies lists the company's details in each country that the actor works in.
func (c *Catalog) Companies(ctx context.Context, actor model.Actor) ([]SavedCompany, error) {
	return c.companies(ctx, actor, CountriesOf(actor)...)
}

// CompanyIn is Companies for one country.
func (c *Catalog) CompanyIn(ctx context.Context, actor model.Actor, country string) (SavedCompany, error) {
	if err := requireCountry(actor, country); err != nil {
		return SavedCompany{}, err
	}
	all, err := c.companies(ctx, actor, country)
	if err != nil {
		return SavedCompany{}, err
	}
	return all[0], nil
}

func (c *Catalog) companies(ctx context.Context, actor model.Actor, countries ...string) ([]SavedCompany, error) {
	if err := actor.Require(model.ManageSettings); err != nil {
		return nil, err
	}
	return db.All[SavedCompany](ctx, c.db, `
		SELECT country, legal_name, tax_id, address, phone, footer, version
		FROM companies WHERE country = ANY ($1) ORDER BY array_position($1, country)`, countries)
}
