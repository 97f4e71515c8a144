package handlers

import (
	"net/http"

	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/views/selling"
	"surtido/web"
)

func (s *screens) listShops(w http.ResponseWriter, r *http.Request) error {
	actor := web.Actor(r)
	if actor.Role == model.RoleShopkeeper && actor.ShopID != 0 {
		return web.Redirect(w, r, selling.ShopPath(actor.ShopID))
	}
	round, err := s.roundOf(r)
	if err != nil {
		return err
	}
	if len(round.Stops) > 0 {
		return showRound(w, r, round)
	}
	shops, err := s.store.Catalog.Shops(r.Context(), actor, catalog.ShopQuery{Text: web.FormText(r, "q"), After: r.FormValue(selling.CursorParam)})
	if err != nil {
		return err
	}
	if web.IsFragment(r) {
		return web.Render(w, r, selling.ShopResults(shops))
	}
	return web.Render(w, r, selling.ShopList(shops))
}

// shopOf finds the shop that the path names. It goes by id, because a code may be anything, even "..".
func (s *screens) shopOf(r *http.Request) (catalog.Shop, error) {
	id, err := web.PathID(r, "shop")
	if err != nil {
		return catalog.Shop{}, err
	}
	return s.store.Catalog.ShopByID(r.Context(), web.Actor(r), id)
}
