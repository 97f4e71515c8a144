package handlers

import (
	"net/http"
	"slices"

	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/visits"
	"surtido/views/selling"
	"surtido/views/ui"
	"surtido/web"
)

// roundOf is empty unless a vendor asks for their shops with no search, and has some due today.
func (s *screens) roundOf(r *http.Request) (round selling.Round, err error) {
	actor := web.Actor(r)
	if actor.Role != model.RoleVendor || ui.Filtered(r.Context(), "q", selling.AllShopsParam, selling.CursorParam) {
		return round, nil
	}
	if round.Stops, round.More, err = s.store.Visits.Today(r.Context(), actor); err != nil {
		return round, err
	}
	ids := make([]int64, len(round.Stops))
	for i, stop := range round.Stops {
		ids[i] = stop.ShopID
	}
	round.Debts, err = s.store.Credit.Debts(r.Context(), actor, ids...)
	return round, err
}

func showRound(w http.ResponseWriter, r *http.Request, round selling.Round) error {
	if web.IsFragment(r) {
		return web.Render(w, r, selling.RoundResults(round))
	}
	return web.Render(w, r, selling.RoundPage(round))
}

// addRounds gives a phone's shops their usual products, and a vendor's their place in the round of each weekday.
func (s *screens) addRounds(r *http.Request, shops []catalog.Shop, kept []phoneShop) error {
	ctx, actor := r.Context(), web.Actor(r)
	byID := make(map[int64]*phoneShop, len(shops))
	var visited, others []int64
	for i, shop := range shops {
		if byID[shop.ID] = &kept[i]; shop.VisitDays != 0 {
			visited = append(visited, shop.ID)
		} else {
			others = append(others, shop.ID)
		}
	}
	// Usual products cost ten orders a shop to work out, so a large territory has them for only so many.
	usual, err := s.store.Orders.Usual(ctx, actor, slices.Concat(visited, others)[:min(len(shops), visits.MaxStops)]...)
	for id, skus := range usual {
		byID[id].Usual = skus
	}
	if err != nil || actor.Role != model.RoleVendor {
		return err
	}
	stops, err := s.store.Visits.Stops(ctx, actor, visited...)
	if err != nil {
		return err
	}
	debts, err := s.store.Credit.Debts(ctx, actor, visited...)
	for i, stop := range stops {
		byID[stop.ShopID].Stop = new(selling.PhoneStopOf(ctx, i, stop, debts[stop.ShopID]))
	}
	return err
}
