package handlers

import (
	"net/http"

	"surtido/store/catalog"
	"surtido/store/stock"
	"surtido/views/warehouse"
	"surtido/web"
)

func (h *warehouseScreens) holdings(r *http.Request, site warehouse.Site, after string, limit int) (catalog.Page[stock.Holding], error) {
	return h.store.Stock.Holdings(r.Context(), web.Actor(r), stock.HoldingQuery{
		WarehouseID: site.ID, OnlyLow: r.FormValue("low") != "",
		ProductQuery: catalog.ProductQuery{Text: web.FormText(r, "q"), After: after, Limit: limit},
	})
}

func (h *warehouseScreens) listStock(w http.ResponseWriter, r *http.Request, site warehouse.Site) error {
	page, err := h.holdings(r, site, r.FormValue(warehouse.CursorParam), 0)
	if err != nil {
		return err
	}
	if web.IsFragment(r) {
		return web.Render(w, r, warehouse.StockResults(site, page))
	}
	return web.Render(w, r, warehouse.StockList(site, page))
}

func (h *warehouseScreens) exportStock(w http.ResponseWriter, r *http.Request, site warehouse.Site) error {
	columns := []string{"warehouse", "sku", "product", "category", "on_hand", "available", "reserved", "unshipped", "on_shelf", "minimum"}
	return downloadPages(w, r, "stock", columns, func(after string) ([]stock.Holding, string, error) {
		page, err := h.holdings(r, site, after, exportPageSize)
		return page.Items, page.Next, err
	}, func(i stock.Holding) []any {
		return []any{site.Code, i.SKU, i.Name, i.Category, i.OnHand, i.Available(), i.Reserved, i.Unshipped, i.OnShelf(), i.Minimum}
	})
}
