package handlers

import (
	"net/http"

	"surtido/store/orders"
	"surtido/views/selling"
	"surtido/web"
)

func (s *screens) showCart(w http.ResponseWriter, r *http.Request) error {
	cart, err := s.cartOf(r)
	if err != nil {
		return err
	}
	return web.Render(w, r, selling.Cart(cart, nil))
}

func (s *screens) cartOf(r *http.Request) (orders.Cart, error) {
	key, err := s.cartKeyOf(r)
	if err != nil {
		return orders.Cart{}, err
	}
	return s.store.Orders.Cart(r.Context(), web.Actor(r), key)
}

func (s *screens) cartKeyOf(r *http.Request) (key orders.CartKey, err error) {
	if amends := r.URL.Query().Get("amends"); amends != "" {
		if key.Amends, err = web.ParseID(amends); err != nil {
			return key, err
		}
	}
	shop, err := s.shopOf(r)
	key.Shop = shop.Code
	return key, err
}
