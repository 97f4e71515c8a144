package handlers

import (
	"net/http"
	"strconv"

	"surtido/store/model"
	"surtido/store/stock"
	"surtido/views/warehouse"
	"surtido/web"
)

func stockItemOf(r *http.Request, site warehouse.Site) (stock.Item, error) {
	id, err := web.PathID(r, "product")
	return stock.Item{WarehouseID: site.ID, ProductID: id}, err
}

func (h *warehouseScreens) showHistory(w http.ResponseWriter, r *http.Request, site warehouse.Site) error {
	return h.renderHistory(w, r, site, nil)
}

func (h *warehouseScreens) renderHistory(w http.ResponseWriter, r *http.Request, site warehouse.Site, refusal error) error {
	item, err := stockItemOf(r, site)
	if err != nil {
		return err
	}
	before, err := web.PageKey(r, warehouse.CursorParam)
	if err != nil {
		return err
	}
	page := warehouse.History{Refusal: refusal, Minimum: model.Storable(r.PostFormValue("minimum"))}
	if page.Holding, err = h.store.Stock.Holding(r.Context(), web.Actor(r), item); err != nil {
		return err
	}
	moved, next, err := h.store.Stock.History(r.Context(), web.Actor(r), item, stock.Cursor{Before: before}, 0)
	if err != nil {
		return err
	}
	if page.Moved, page.Next = moved, web.FormatPageKey(next.Before); refusal == nil {
		page.Minimum = strconv.FormatInt(page.Holding.Minimum, 10)
	}
	return web.RenderForm(w, r, refusal, warehouse.StockHistory(site, page))
}

func (h *warehouseScreens) setMinimum(w http.ResponseWriter, r *http.Request, site warehouse.Site) (err error) {
	var m stock.Minimum
	if m.Item, err = stockItemOf(r, site); err != nil {
		return err
	}
	if m.Version, err = web.FormInt(r, "version"); err != nil {
		return err
	}
	if m.Units, err = web.FormInt(r, "minimum"); err == nil {
		err = h.store.Stock.SetMinimum(r.Context(), web.Actor(r), m)
	}
	if err != nil {
		return h.renderHistory(w, r, site, err)
	}
	return web.Redirect(w, r, site.Path(warehouse.ProductPath(m.ProductID)))
}

func (h *warehouseScreens) exportHistory(w http.ResponseWriter, r *http.Request, site warehouse.Site) error {
	item, err := stockItemOf(r, site)
	if err != nil {
		return err
	}
	product, err := h.store.Stock.Holding(r.Context(), web.Actor(r), item)
	if err != nil {
		return err
	}
	columns := []string{"warehouse", "sku", "when", "movement", "number", "available_change", "available", "reserved", "shelf_change", "on_shelf", "who", "note"}
	return downloadPages(w, r, "stock-history", columns, func(from stock.Cursor) ([]stock.Moved, stock.Cursor, error) {
		return h.store.Stock.History(r.Context(), web.Actor(r), item, from, exportPageSize)
	}, func(m stock.Moved) []any {
		return []any{
			site.Code, product.SKU, localTime(site, m.At), warehouse.KindName(r.Context(), m.Kind), m.Number(),
			m.Change.Available(), m.After.Available(), m.After.Reserved, m.Change.OnShelf(), m.After.OnShelf(), m.ActorName, m.Note,
		}
	})
}
