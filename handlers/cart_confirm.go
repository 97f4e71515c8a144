package handlers

import (
	"fmt"
	"net/http"
	"net/url"

	"surtido/store/model"
	"surtido/store/orders"
	"surtido/views/selling"
	"surtido/web"
)

func (s *screens) confirmCart(w http.ResponseWriter, r *http.Request) error {
	key, err := s.cartKeyOf(r)
	if err != nil {
		return err
	}
	lines, err := parseShownLines(r.PostForm)
	if err != nil {
		return err
	}
	order, refusal := s.store.Orders.ConfirmCart(r.Context(), web.Actor(r), key, r.PostFormValue("token"), lines)
	if refusal == nil {
		return web.Redirect(w, r, selling.OrderPath(order.ID))
	}
	// After a conflict the cart on the screen is out of date. After anything else it holds what was typed.
	if !model.IsKind(refusal, model.KindConflict) {
		return refusal
	}
	cart, err := s.store.Orders.Cart(r.Context(), web.Actor(r), key)
	if err != nil {
		return err
	}
	if web.IsFragment(r) {
		return web.RenderStatus(w, r, http.StatusConflict, selling.CartForm(cart, refusal))
	}
	return web.RenderStatus(w, r, http.StatusConflict, selling.Cart(cart, refusal))
}

// parseShownLines reads a form that repeats each field once for every line.
func parseShownLines(form url.Values) ([]orders.Wanted, error) {
	lines := make([]orders.Wanted, len(form["sku"]))
	for _, name := range []string{"cases", "units", "terms"} {
		if len(form[name]) != len(lines) {
			return nil, model.Invalid("web.unreadable")
		}
	}
	for i, sku := range form["sku"] {
		line, err := parseWanted(sku, form["cases"][i], form["units"][i])
		if err != nil {
			return nil, err
		}
		shown := &model.Quote{}
		if _, err := fmt.Sscanf(form["terms"][i], selling.TermsFormat, &shown.Price, &shown.TaxRate, &shown.UnitsPerCase, &shown.Discount); err != nil {
			return nil, web.Unreadable(err)
		}
		line.Shown = shown
		lines[i] = line
	}
	return lines, nil
}
