package handlers

import (
	"net/http"

	"surtido/store/model"
	"surtido/store/orders"
	"surtido/views/selling"
	"surtido/web"
)

func (s *screens) listOrders(w http.ResponseWriter, r *http.Request) error {
	before, err := web.PageKey(r, selling.CursorParam)
	if err != nil {
		return err
	}
	page, err := s.store.Orders.List(r.Context(), web.Actor(r), orders.Query{
		Number: web.FormText(r, "q"), Shop: web.FormText(r, "shop"), Warehouse: web.FormText(r, "warehouse"),
		Status: model.Status(r.FormValue("status")), Before: before,
	})
	if err != nil {
		return err
	}
	if web.IsFragment(r) {
		return web.Render(w, r, selling.OrderResults(page.Orders, web.FormatPageKey(page.Next)))
	}
	return web.Render(w, r, selling.OrderList(page.Orders, web.FormatPageKey(page.Next)))
}
