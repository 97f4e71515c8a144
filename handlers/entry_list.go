package handlers

import (
	"net/http"

	"surtido/store/stock"
	"surtido/views/warehouse"
	"surtido/web"
)

func (h *warehouseScreens) listEntries(w http.ResponseWriter, r *http.Request, site warehouse.Site) error {
	before, err := web.PageKey(r, warehouse.CursorParam)
	if err != nil {
		return err
	}
	entries, next, err := h.store.Stock.Entries(r.Context(), web.Actor(r), site.ID, before, 0)
	if err != nil {
		return err
	}
	return web.Render(w, r, warehouse.EntryList(site, entries, web.FormatPageKey(next)))
}

func (h *warehouseScreens) exportEntries(w http.ResponseWriter, r *http.Request, site warehouse.Site) error {
	columns := []string{"number", "when", "movement", "warehouse", "destination", "products", "units", "who", "note", "reversed_by"}
	return downloadPages(w, r, "movements", columns, func(before int64) ([]stock.Entry, int64, error) {
		return h.store.Stock.Entries(r.Context(), web.Actor(r), site.ID, before, exportPageSize)
	}, func(e stock.Entry) []any {
		return []any{
			stock.EntryNumber(e.ID), localTime(site, e.At), warehouse.KindName(r.Context(), e.Kind), e.Warehouse, e.Destination,
			e.Products, e.DeltaIn(site.ID), e.ActorName, e.Note, stock.EntryNumber(e.ReversedByID),
		}
	})
}

func (h *warehouseScreens) showEntry(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "entry")
	if err != nil {
		return err
	}
	return h.renderEntry(w, r, id, nil)
}

func (h *warehouseScreens) renderEntry(w http.ResponseWriter, r *http.Request, id int64, refusal error) error {
	entry, lines, err := h.store.Stock.Entry(r.Context(), web.Actor(r), id)
	if err != nil {
		return err
	}
	key, refusal := formKey(r, refusal)
	return web.RenderForm(w, r, refusal, warehouse.Entry(entry, lines, key, refusal))
}

func (h *warehouseScreens) reverseEntry(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "entry")
	if err != nil {
		return err
	}
	if _, err := h.store.Stock.Reverse(r.Context(), web.Actor(r), r.PostFormValue("key"), id, r.PostFormValue("reason")); err != nil {
		return h.renderEntry(w, r, id, err)
	}
	return web.Redirect(w, r, warehouse.EntryPath(id))
}
