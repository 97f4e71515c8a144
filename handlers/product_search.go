package handlers

import (
	"net/http"

	"surtido/store/catalog"
	"surtido/views/selling"
	"surtido/web"
)

// A phone shows four products at a time, and each weighs a kilobyte or two on a poor signal.
const productsPerPage = 20

func (s *screens) searchProducts(w http.ResponseWriter, r *http.Request) error {
	cart, err := s.cartOf(r)
	if err != nil {
		return err
	}
	query := catalog.ProductQuery{
		Text: web.FormText(r, "q"), Category: r.FormValue("category"), After: r.FormValue(selling.CursorParam), Limit: productsPerPage,
	}
	if query.Category == selling.DiscountedCategory {
		query.Category, query.Discounted = "", true
	}
	offers, err := s.store.Catalog.Offers(r.Context(), web.Actor(r), cart.Shop.Code, query)
	if err != nil {
		return err
	}
	if web.IsFragment(r) {
		return web.Render(w, r, selling.ProductResults(cart, offers))
	}
	categories, err := s.store.Catalog.Categories(r.Context(), web.Actor(r), cart.Shop.Country)
	if err != nil {
		return err
	}
	return web.Render(w, r, selling.ProductSearch(cart, offers, categories))
}
