package handlers

import (
	"net/http"
	"slices"

	"surtido/internal/table"
	"surtido/store/catalog"
	"surtido/store/model"
	screen "surtido/views/catalog"
	"surtido/web"
)

func (s *screens) listCatalogShops(w http.ResponseWriter, r *http.Request) error {
	query, only := catalogQuery(r), r.FormValue("only")
	shops, err := s.store.Catalog.Shops(r.Context(), web.Actor(r), catalog.ShopQuery{Text: query.Text, After: query.After, Only: catalog.ShopFilter{
		Warehouse: web.FormText(r, "warehouse"), Blocked: only == screen.OnlyBlocked, Unassigned: only == screen.OnlyUnassigned,
	}})
	if err != nil {
		return err
	}
	warehouses, err := s.store.Catalog.Warehouses(r.Context(), web.Actor(r))
	if err != nil {
		return err
	}
	return renderList(w, r, screen.ShopList(shops, warehouses), screen.ShopResults(shops))
}

func (s *screens) shopChoices(r *http.Request) (choices screen.ShopChoices, err error) {
	if choices.Warehouses, err = s.store.Catalog.Warehouses(r.Context(), web.Actor(r)); err == nil {
		choices.Vendors, err = s.store.Catalog.Vendors(r.Context(), web.Actor(r))
	}
	return choices, err
}

func (s *screens) newShop(r *http.Request) (record, error) {
	choices, err := s.shopChoices(r)
	return record{screen.NewShop(r.Context(), choices), func(f recordForm) (string, error) {
		code := f.text("code").Value
		if err := s.saveShop(f, code); err != nil {
			return "", err
		}
		added, err := s.store.Catalog.Shop(r.Context(), web.Actor(r), code)
		return screen.Shops.Of(added.ID), err
	}}, err
}

func (s *screens) openShop(r *http.Request) (record, error) {
	id, err := web.PathID(r, "id")
	if err != nil {
		return record{}, err
	}
	shop, err := s.store.Catalog.ShopByID(r.Context(), web.Actor(r), id)
	if err != nil {
		return record{}, err
	}
	choices, err := s.shopChoices(r)
	editor := screen.EditShop(r.Context(), shop, choices)
	return record{editor, func(f recordForm) (string, error) { return editor.Path(), s.saveShop(f, shop.Code) }}, err
}

func (s *screens) saveShop(f recordForm, code string) error {
	// The warehouse says how the credit limit is written.
	warehouse, err := s.store.Catalog.Warehouse(f.Context(), web.Actor(f.Request), f.text("warehouse").Value)
	if model.IsKind(err, model.KindNotFound) {
		return model.Invalid("catalog.required", "Field", "warehouse")
	} else if err != nil {
		return err
	}
	var days catalog.Weekdays
	for _, day := range screen.Week {
		if slices.Contains(f.PostForm["visit_days"], day.String()) {
			days = days.With(day)
		}
	}
	return saveOne(f, s.store.Catalog.SaveShops, catalog.ShopChange{
		Code: code, Version: f.version(), Name: f.text("name"), Warehouse: catalog.Set(warehouse.Code), Vendor: f.text("vendor"),
		TaxID: f.text("tax_id"), Phone: f.text("phone"), Address: f.text("address"),
		CreditLimit: nullable(f, "credit_limit", moneyOf(warehouse.Country)), TermsDays: f.whole("terms_days"),
		Blocked: catalog.Set(f.text("blocked").Value != ""), VisitDays: catalog.Set(days), VisitOrder: f.whole("visit_order"),
		Latitude: nullable(f, "latitude", table.Typed.Degrees), Longitude: nullable(f, "longitude", table.Typed.Degrees),
	})
}
