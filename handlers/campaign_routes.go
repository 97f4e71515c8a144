package handlers

import (
	"surtido/store/model"
	"surtido/web"
)

func (s *screens) campaignRoutes() []web.Route {
	return []web.Route{
		web.Handle("GET /campaigns", model.BrowseCatalog, s.listCampaigns),
		web.Handle("GET /campaigns/{campaign}", model.BrowseCatalog, s.showCampaign),
		web.Handle("GET /campaigns/new", model.ManageCampaigns, s.showNewCampaign),
		web.Handle("POST /campaigns", model.ManageCampaigns, s.createCampaign),
		web.Handle("GET /campaigns/products", model.ManageCampaigns, s.findCampaignProducts),
		web.Handle("POST /campaigns/offers", model.ManageCampaigns, s.draftOffers),
		web.Handle("GET /campaigns/{campaign}/edit", model.ManageCampaigns, s.showCampaignEditor),
		web.Handle("POST /campaigns/{campaign}", model.ManageCampaigns, s.editCampaign),
		web.Handle("POST /campaigns/{campaign}/end", model.ManageCampaigns, s.endCampaign),

		web.Handle("GET /prizes", model.ReadWarehouse, s.listPrizes),
		web.Handle("POST /orders/{order}/prizes/{campaign}/hand-over", model.SettlePrizes, s.settlePrize(s.store.Campaigns.HandOver)),
		web.Handle("POST /orders/{order}/prizes/{campaign}/return", model.SettlePrizes, s.settlePrize(s.store.Campaigns.Return)),
	}
}
