package handlers

import (
	"net/http"

	"surtido/views/selling"
	"surtido/web"
)

func (s *screens) repeatOrder(w http.ResponseWriter, r *http.Request) error {
	return s.copyOrderToCart(w, r, false)
}

func (s *screens) amendOrder(w http.ResponseWriter, r *http.Request) error {
	return s.copyOrderToCart(w, r, true)
}

func (s *screens) copyOrderToCart(w http.ResponseWriter, r *http.Request, amending bool) error {
	id, err := web.PathID(r, "order")
	if err != nil {
		return err
	}
	cart, err := s.store.Orders.CartFromOrder(r.Context(), web.Actor(r), id, amending)
	if err != nil {
		return err
	}
	return web.Redirect(w, r, selling.CartPath(cart))
}

func (s *screens) cancelOrder(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "order")
	if err != nil {
		return err
	}
	if _, err := s.store.Orders.Cancel(r.Context(), web.Actor(r), id, r.PostFormValue("reason")); err != nil {
		return err
	}
	return web.Redirect(w, r, selling.OrderPath(id))
}
