package handlers

import (
	"net/http"

	"surtido/store/catalog"
	screen "surtido/views/catalog"
	"surtido/web"
)

func (s *screens) listWarehouses(w http.ResponseWriter, r *http.Request) error {
	warehouses, err := s.store.Catalog.SearchWarehouses(r.Context(), web.Actor(r), catalogQuery(r))
	if err != nil {
		return err
	}
	return renderList(w, r, screen.WarehouseList(warehouses), screen.WarehouseResults(warehouses))
}

func (s *screens) newWarehouse(r *http.Request) (record, error) {
	return record{screen.NewWarehouse(r.Context()), func(f recordForm) (string, error) {
		code := f.text("code").Value
		if err := s.saveWarehouse(f, code); err != nil {
			return "", err
		}
		added, err := s.store.Catalog.Warehouse(r.Context(), web.Actor(r), code)
		return screen.Warehouses.Of(added.ID), err
	}}, nil
}

func (s *screens) openWarehouse(r *http.Request) (record, error) {
	id, err := web.PathID(r, "id")
	if err != nil {
		return record{}, err
	}
	warehouse, err := s.store.Catalog.WarehouseByID(r.Context(), web.Actor(r), id)
	if err != nil {
		return record{}, err
	}
	editor := screen.EditWarehouse(r.Context(), warehouse)
	return record{editor, func(f recordForm) (string, error) { return editor.Path(), s.saveWarehouse(f, warehouse.Code) }}, nil
}

func (s *screens) saveWarehouse(f recordForm, code string) error {
	return saveOne(f, s.store.Catalog.SaveWarehouses, catalog.WarehouseChange{
		Code: code, Version: f.version(), Name: f.text("name"), Country: f.text("country"), TimeZone: f.text("time_zone"),
	})
}
