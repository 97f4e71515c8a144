package handlers

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/a-h/templ"

	"surtido/store/model"
	"surtido/store/shipping"
	"surtido/views/messages"
	"surtido/views/ui"
	"surtido/views/warehouse"
	"surtido/web"
)

// A call to logistics that fails publishes nothing.
const boardRefresh = 3 * time.Second

func boardQuery(r *http.Request, site warehouse.Site) (shipping.BoardQuery, error) {
	after, err := web.PageKey(r, warehouse.CursorParam)
	return shipping.BoardQuery{WarehouseID: site.ID, View: warehouse.ViewOf(r.FormValue("view")), Text: web.FormText(r, "q"), After: after}, err
}

func (h *warehouseScreens) showBoard(w http.ResponseWriter, r *http.Request, site warehouse.Site) error {
	query, err := boardQuery(r, site)
	if err != nil {
		return err
	}
	board, err := h.store.Shipping.Board(r.Context(), web.Actor(r), query)
	if err != nil {
		return err
	}
	if web.IsFragment(r) {
		return web.Render(w, r, warehouse.BoardResults(site, query, board))
	}
	return web.Render(w, r, warehouse.Board(site, query, board))
}

func (h *warehouseScreens) followBoard(r *http.Request) (web.Feed, error) {
	site, err := h.siteOf(r)
	if err != nil {
		return web.Feed{}, err
	}
	query, err := boardQuery(r, site)
	page := *r.URL
	page.Path = "/dispatch"
	return web.Feed{
		Topics: []string{model.WarehouseTopic(site.ID)}, Every: boardRefresh,
		Render: func(ctx context.Context) (templ.Component, error) {
			board, err := h.store.Shipping.Board(ctx, model.ActorFrom(ctx), query)
			return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
				return warehouse.BoardState(site, query, board).Render(ui.WithURL(ctx, &page), w)
			}), err
		},
	}, err
}

func (h *warehouseScreens) exportBoard(w http.ResponseWriter, r *http.Request, site warehouse.Site) error {
	query, err := boardQuery(r, site)
	if err != nil {
		return err
	}
	columns := []string{"waybill", "order", "shop", "name", "address", "status", "since", "products", "units", "failure"}
	return downloadPages(w, r, "dispatch", columns, func(after int64) ([]shipping.Row, int64, error) {
		query.After, query.Limit = after, exportPageSize
		board, err := h.store.Shipping.Board(r.Context(), web.Actor(r), query)
		return board.Rows, board.Next, err
	}, func(o shipping.Row) []any {
		status := messages.T(r.Context(), "selling.status."+string(o.Status.Outside(o.Delivered)))
		return []any{o.Waybill, model.OrderNumber(o.OrderID), o.ShopCode, o.ShopName, o.Address, status, localTime(site, o.Since), o.Lines, o.Units, o.Failure}
	})
}
