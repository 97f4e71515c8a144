package handlers

import (
	"net/http"

	"surtido/store/campaigns"
	screen "surtido/views/campaigns"
	"surtido/web"
)

func (s *screens) listCampaigns(w http.ResponseWriter, r *http.Request) error {
	before, err := web.PageKey(r, screen.CursorParam)
	if err != nil {
		return err
	}
	page, next, err := s.store.Campaigns.List(r.Context(), web.Actor(r), before)
	if err != nil {
		return err
	}
	return web.Render(w, r, screen.List(page, web.FormatPageKey(next)))
}

func (s *screens) campaignOf(r *http.Request) (campaigns.Campaign, error) {
	id, err := web.PathID(r, "campaign")
	if err != nil {
		return campaigns.Campaign{}, err
	}
	return s.store.Campaigns.Get(r.Context(), web.Actor(r), id)
}

func (s *screens) showCampaign(w http.ResponseWriter, r *http.Request) error {
	campaign, err := s.campaignOf(r)
	if err != nil {
		return err
	}
	winners, next, err := s.store.Campaigns.Prizes(r.Context(), web.Actor(r), campaigns.PrizeQuery{CampaignID: campaign.ID, After: r.FormValue(screen.CursorParam)})
	if err != nil {
		return err
	}
	return web.Render(w, r, screen.Campaign(campaign, winners, next))
}
