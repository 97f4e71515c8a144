package catalog

import (
	"cmp"
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// CompanyChange replaces the company's legal details in one country.
type CompanyChange struct {
	Company
	Version int // the one that the editor saw; zero: any
}

// SaveCompanies carries out changes in one transaction, and gives an outcome for each. Documents keep the details they have.
func (c *Catalog) SaveCompanies(ctx context.Context, batch Batch, changes []CompanyChange) ([]Outcome, error) {
	return save(ctx, c, saveCompanies, batch, changes)
}

func (r Company) identity() string { return r.Country }

var saveCompanies = declare(table[Company]{
	name: "companies", key: []string{"country"}, columns: []string{"legal_name", "tax_id", "address", "phone", "footer"},
	permission: model.ManageSettings,
	check: func(_ context.Context, s *scope, _ *Company, after Company) error {
		return s.checkCountry(after.Country)
	},
}, func(_ context.Context, _ *scope, changes []CompanyChange) ([]draft[Company], error) {
	return db.Column(changes, CompanyChange.draft), nil
})

// The fields are checked here and not by the table, because an inverse may have to leave them blank again.
func (c CompanyChange) draft() draft[Company] {
	c.Country = model.CodeKey(c.Country)
	if err := cmp.Or(
		checkRequired("legal_name", c.LegalName, model.MaxNameLength),
		model.CheckText(c.TaxID, model.MaxCodeLength),
		model.CheckText(c.Address, model.MaxNoteLength),
		model.CheckText(c.Phone, model.MaxCodeLength),
		model.CheckText(c.Footer, model.MaxNoteLength),
	); err != nil {
		return refused[Company](err)
	}
	return draft[Company]{blank: Company{Country: c.Country}, version: c.Version, edit: func(r *Company) error {
		*r = c.Company
		return nil
	}}
}
