package handlers

import (
	"net/http"
	"slices"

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
	usual, err := s.usualOffers(r, cart.Shop, &query)
	if err != nil {
		return err
	}
	offers, err := s.store.Catalog.Offers(r.Context(), web.Actor(r), cart.Shop.Code, query)
	if err != nil {
		return err
	}
	if web.IsFragment(r) {
		return web.Render(w, r, selling.ProductResults(cart, usual, offers))
	}
	categories, err := s.store.Catalog.Categories(r.Context(), web.Actor(r), cart.Shop.Country)
	if err != nil {
		return err
	}
	return web.Render(w, r, selling.ProductSearch(cart, usual, offers, categories))
}

// usualOffers finds the shop's usual products, unless the query is a search. They head the first page, so the query leaves them out.
func (s *screens) usualOffers(r *http.Request, shop catalog.Shop, query *catalog.ProductQuery) ([]catalog.Offer, error) {
	if query.Text != "" || query.Category != "" || query.Discounted {
		return nil, nil
	}
	usual, err := s.store.Orders.Usual(r.Context(), web.Actor(r), shop.ID)
	skus := usual[shop.ID]
	if query.Except = skus; err != nil || len(skus) == 0 || query.After != "" {
		return nil, err
	}
	offers, err := s.store.Catalog.Offers(r.Context(), web.Actor(r), shop.Code, catalog.ProductQuery{SKUs: skus, Limit: len(skus)})
	slices.SortFunc(offers.Items, func(a, b catalog.Offer) int { return slices.Index(skus, a.SKU) - slices.Index(skus, b.SKU) })
	return offers.Items, err
}
