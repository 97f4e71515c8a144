package handlers

import (
	"cmp"
	"net/http"

	"surtido/store/campaigns"
	"surtido/store/model"
	screen "surtido/views/campaigns"
	"surtido/views/selling"
	"surtido/web"
)

func (s *screens) listPrizes(w http.ResponseWriter, r *http.Request) error {
	page, next, err := s.store.Campaigns.Prizes(r.Context(), web.Actor(r), campaigns.PrizeQuery{
		State: cmp.Or(model.PrizeState(r.FormValue("state")), model.PrizeWon), Text: web.FormText(r, "q"), After: r.FormValue(screen.CursorParam),
	})
	if err != nil {
		return err
	}
	return renderList(w, r, screen.Prizes(page, next), screen.PrizeResults(page, next))
}

func (s *screens) settlePrize(settle campaigns.Settler) web.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		orderID, err := web.PathID(r, "order")
		campaignID, campaignErr := web.PathID(r, "campaign")
		if err = cmp.Or(err, campaignErr); err != nil {
			return err
		}
		order, refusal := settle(r.Context(), web.Actor(r), campaigns.PrizeKey{OrderID: orderID, CampaignID: campaignID})
		if err = refusal; model.IsKind(refusal, model.KindConflict) {
			order, err = s.store.Orders.Get(r.Context(), web.Actor(r), orderID)
		}
		if err != nil {
			return err
		}
		return web.RenderForm(w, r, refusal, selling.PrizeSettled(order, campaignID, refusal))
	}
}
