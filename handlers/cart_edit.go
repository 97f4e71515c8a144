package handlers

import (
	"net/http"
	"strconv"
	"strings"

	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/views/selling"
	"surtido/web"
)

func (s *screens) setCartLine(w http.ResponseWriter, r *http.Request) error {
	key, err := s.cartKeyOf(r)
	if err != nil {
		return err
	}
	line, err := parseWanted(r.PostFormValue("sku"), r.PostFormValue("cases"), r.PostFormValue("units"))
	if err != nil {
		return err
	}
	cart, err := s.store.Orders.SetCartLines(r.Context(), web.Actor(r), key, line)
	if err != nil {
		return err
	}
	offers, err := s.store.Catalog.Offers(r.Context(), web.Actor(r), key.Shop, catalog.ProductQuery{SKUs: []string{line.SKU}})
	if err != nil {
		return err
	}
	return web.Render(w, r, selling.LineSaved(cart, offers.Items))
}

func (s *screens) clearCart(w http.ResponseWriter, r *http.Request) error {
	key, err := s.cartKeyOf(r)
	if err != nil {
		return err
	}
	cart, err := s.store.Orders.ClearCart(r.Context(), web.Actor(r), key)
	if err != nil {
		return err
	}
	if cart.Amends != 0 {
		return web.Redirect(w, r, selling.OrderPath(cart.Amends))
	}
	return web.Redirect(w, r, selling.ShopPath(cart.Shop.ID))
}

func parseWanted(sku, cases, units string) (line orders.Wanted, err error) {
	line.SKU = sku
	if line.Cases, err = parseQuantity(cases); err == nil {
		line.Units, err = parseQuantity(units)
	}
	return line, err
}

// parseQuantity takes no separators: "1.250" is 1250 in three countries and 1.25 in two.
func parseQuantity(text string) (int64, error) {
	if text = strings.TrimSpace(text); text == "" {
		return 0, nil
	}
	quantity, err := strconv.ParseUint(text, 10, 63)
	if err != nil {
		return 0, model.Invalid("selling.bad_quantity", "Text", model.Clip(text, 20))
	}
	return int64(quantity), nil
}
