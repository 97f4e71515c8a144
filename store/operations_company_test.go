package store_test

import (
	"testing"

	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/storetest"
)

func companyTrials(t *testing.T) map[string]trial {
	t.Helper()
	name := func(legalName string, countries ...string) func(*storetest.Company, model.Actor) error {
		return func(c *storetest.Company, actor model.Actor) error {
			var changes []catalog.CompanyChange
			for _, country := range countries {
				changes = append(changes, catalog.CompanyChange{Company: catalog.Company{Country: country, LegalName: legalName}})
			}
			return firstRefusal(c.Catalog.SaveCompanies(t.Context(), catalog.Batch{Actor: actor}, changes))
		}
	}
	return map[string]trial{
		"companies.save": {write: name("Falsa", "PE", "CO"), later: name("Cóndor", "PE"), state: `SELECT country, legal_name FROM companies`},
	}
}
