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
	page, err := s.store.Orders.List(r.Context(), web.Actor(r), orderListQuery(r, before))
	if err != nil {
		return err
	}
	if web.IsFragment(r) {
		return web.Render(w, r, selling.OrderResults(page.Orders, web.FormatPageKey(page.Next)))
	}
	return web.Render(w, r, selling.OrderList(page.Orders, web.FormatPageKey(page.Next)))
}

func (s *screens) exportOrders(w http.ResponseWriter, r *http.Request) error {
	return exportPages(w, r, selling.OrderSheet(), func(key int64) ([]*model.Order, int64, error) {
		query := orderListQuery(r, key)
		query.Limit = exportPageSize
		page, err := s.store.Orders.List(r.Context(), web.Actor(r), query)
		return page.Orders, page.Next, err
	})
}

func orderListQuery(r *http.Request, before int64) orders.Query {
	return orders.Query{
		Number: web.FormText(r, "q"), Shop: web.FormText(r, "shop"), Warehouse: web.FormText(r, "warehouse"),
		Status: model.Status(r.FormValue("status")), Before: before,
	}
}
