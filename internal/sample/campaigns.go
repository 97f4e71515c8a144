package sample

import (
	"context"
	"strings"
	"time"

	"surtido/store"
	"surtido/store/campaigns"
	"surtido/store/model"
)

// storeCampaign runs one in the country of the one-click users. It comes before the orders, so some of them win.
func (c *company) storeCampaign(ctx context.Context, s *store.Store) error {
	if existing, _, err := s.Campaigns.List(ctx, model.System, 0); len(existing) > 0 || err != nil {
		return err
	}
	home, today := markets[0], model.LocalDay(time.Now(), time.UTC)
	campaign := campaigns.Campaign{
		Header: campaigns.Header{
			Name: "Temporada de regreso a clases", Country: home.country, Window: model.Window{Starts: today.AddDate(0, 0, -7), Ends: today.AddDate(0, 6, 0)},
		},
		Offers: []campaigns.Offer{
			{MinNet: home.amount(200), Product: campaigns.Product{SKU: "CAF001"}, Units: 6, Quantity: 50},
			{MinNet: home.amount(500), Product: campaigns.Product{SKU: "CAF001"}, Units: 24, Quantity: 10},
		},
	}
	for _, p := range c.products {
		if strings.HasPrefix(p.Name.Value, "Galletas") {
			campaign.Discounts = append(campaign.Discounts, campaigns.Discount{Product: campaigns.Product{SKU: p.SKU}, Rate: 1000})
		}
	}
	_, err := s.Campaigns.Create(ctx, model.System, "", campaign)
	return err
}
