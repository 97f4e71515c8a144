package handlers

import (
	"net/http"

	"surtido/internal/table"
	"surtido/store/catalog"
	screen "surtido/views/catalog"
	"surtido/web"
)

func productQuery(r *http.Request) catalog.ProductQuery {
	query := catalogQuery(r)
	return catalog.ProductQuery{Text: query.Text, After: query.After}
}

func (s *screens) listCatalogProducts(w http.ResponseWriter, r *http.Request) error {
	products, err := s.store.Catalog.Products(r.Context(), web.Actor(r), productQuery(r))
	if err != nil {
		return err
	}
	return renderList(w, r, screen.ProductList(products), screen.ProductResults(products))
}

func (s *screens) newProduct(r *http.Request) (record, error) {
	return record{screen.NewProduct(r.Context()), func(f recordForm) (string, error) {
		sku := f.text("sku").Value
		if err := s.saveProduct(f, sku); err != nil {
			return "", err
		}
		added, err := s.store.Catalog.Products(r.Context(), web.Actor(r), catalog.ProductQuery{SKUs: []string{sku}})
		if err != nil {
			return "", err
		}
		return screen.Products.Of(added.Items[0].ID), nil
	}}, nil
}

func (s *screens) openProduct(r *http.Request) (record, error) {
	prices, err := s.pricesOfPath(r)
	if err != nil {
		return record{}, err
	}
	editor := screen.EditProduct(r.Context(), prices)
	return record{editor, func(f recordForm) (string, error) { return editor.Path(), s.saveProduct(f, prices[0].Product.SKU) }}, nil
}

func (s *screens) saveProduct(f recordForm, sku string) error {
	return saveOne(f, s.store.Catalog.SaveProducts, catalog.ProductChange{
		SKU: sku, Version: f.version(), Name: f.text("name"), Category: f.text("category"), Barcode: f.text("barcode"),
		UnitsPerCase: catalog.Set(required(f, "units_per_case", table.Typed.Int)),
	})
}
