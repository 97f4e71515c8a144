package handlers

import (
	"net/http"

	"surtido/store/catalog"
	screen "surtido/views/catalog"
	"surtido/web"
)

func (s *screens) listCompanies(w http.ResponseWriter, r *http.Request) error {
	all, err := s.store.Catalog.Companies(r.Context(), web.Actor(r))
	if err != nil {
		return err
	}
	return web.Render(w, r, screen.CompanyList(all))
}

func (s *screens) openCompany(r *http.Request) (record, error) {
	company, err := s.store.Catalog.CompanyIn(r.Context(), web.Actor(r), r.PathValue("country"))
	if err != nil {
		return record{}, err
	}
	editor := screen.EditCompany(r.Context(), company)
	return record{editor, func(f recordForm) (string, error) {
		return editor.Path(), saveOne(f, s.store.Catalog.SaveCompanies, catalog.CompanyChange{Version: f.version(), Company: catalog.Company{
			Country: company.Country, LegalName: f.text("legal_name").Value, TaxID: f.text("tax_id").Value,
			Address: f.text("address").Value, Phone: f.text("phone").Value, Footer: f.text("footer").Value,
		}})
	}}, nil
}
