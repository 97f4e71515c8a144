package handlers

import (
	"net/http"

	"surtido/store/model"
	screen "surtido/views/catalog"
	"surtido/web"
)

func (s *screens) catalogRoutes() []web.Route {
	const browse, write = model.BrowseCatalog, model.WriteCatalog
	return []web.Route{
		web.Handle("GET /catalog", browse, func(w http.ResponseWriter, r *http.Request) error { return web.Redirect(w, r, screen.Products.Path()) }),

		web.Handle("GET /catalog/products", browse, s.listCatalogProducts),
		web.Handle("GET /catalog/products/new", write, showRecord(s.newProduct)),
		web.Handle("POST /catalog/products/new", write, saveRecord(s.newProduct)),
		web.Handle("GET /catalog/products/{id}", browse, showRecord(s.openProduct)),
		web.Handle("POST /catalog/products/{id}", write, saveRecord(s.openProduct)),

		web.Handle("GET /catalog/prices", browse, s.listPrices),
		web.Handle("GET /catalog/prices/{id}/{country}", browse, showRecord(s.openPrice)),
		web.Handle("POST /catalog/prices/{id}/{country}", write, saveRecord(s.openPrice)),
		web.Handle("POST /catalog/prices/{id}/{country}/withdraw", write, saveRecord(s.openWithdrawal)),

		web.Handle("GET /catalog/taxes", browse, s.listTaxes),
		web.Handle("GET /catalog/taxes/export", browse, s.exportTaxes),
		web.Handle("GET /catalog/taxes/{country}", browse, showRecord(s.openTaxes)),
		web.Handle("POST /catalog/taxes/{country}", write, saveRecord(s.openTaxes)),

		web.Handle("GET /catalog/warehouses", browse, s.listWarehouses),
		web.Handle("GET /catalog/warehouses/new", write, showRecord(s.newWarehouse)),
		web.Handle("POST /catalog/warehouses/new", write, saveRecord(s.newWarehouse)),
		web.Handle("GET /catalog/warehouses/{id}", browse, showRecord(s.openWarehouse)),
		web.Handle("POST /catalog/warehouses/{id}", write, saveRecord(s.openWarehouse)),

		web.Handle("GET /catalog/shops", browse, s.listCatalogShops),
		web.Handle("GET /catalog/shops/new", write, showRecord(s.newShop)),
		web.Handle("POST /catalog/shops/new", write, saveRecord(s.newShop)),
		web.Handle("GET /catalog/shops/{id}", browse, showRecord(s.openShop)),
		web.Handle("POST /catalog/shops/{id}", write, saveRecord(s.openShop)),

		web.Handle("GET /catalog/vendors", browse, s.listVendors),
		web.Handle("GET /catalog/vendors/export", browse, s.exportVendors).Limited(0, web.FileTimeout),
		web.Handle("GET /catalog/vendors/{id}", browse, s.showVendorShops),
		web.Handle("POST /catalog/vendors/{id}", write, s.moveVendorShops),
	}
}
