package handlers

import (
	"net/http"

	"surtido/internal/table"
	"surtido/store/catalog"
	screen "surtido/views/catalog"
	"surtido/views/messages"
	"surtido/web"
)

func (s *screens) listTaxes(w http.ResponseWriter, r *http.Request) error {
	all, err := s.store.Catalog.Taxes(r.Context(), web.Actor(r))
	if err != nil {
		return err
	}
	return web.Render(w, r, screen.TaxList(all))
}

func (s *screens) exportTaxes(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	all, err := s.store.Catalog.Taxes(ctx, web.Actor(r))
	if err != nil {
		return err
	}
	header := []string{messages.T(ctx, "files.column.country"), messages.T(ctx, "catalog.standard_rate")}
	return web.Download(w, r, "taxes", header, func(file table.Writer) error {
		for _, taxes := range all {
			if err := file.Write(taxes.Country, table.Number(taxes.Standard.String())); err != nil {
				return err
			}
		}
		return nil
	})
}

func (s *screens) openTaxes(r *http.Request) (record, error) {
	taxes, err := s.store.Catalog.TaxesOf(r.Context(), web.Actor(r), r.PathValue("country"))
	if err != nil {
		return record{}, err
	}
	editor := screen.EditTaxes(r.Context(), taxes)
	return record{editor, func(f recordForm) (string, error) {
		return editor.Path(), saveOne(f, s.store.Catalog.SaveTaxRates, catalog.TaxRateChange{
			Country: taxes.Country, Version: f.version(), Rate: required(f, "tax_rate", table.Typed.Percent),
		})
	}}, nil
}
