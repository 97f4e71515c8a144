package storetest

import (
	"time"

	"surtido/store/campaigns"
	"surtido/store/model"
)

// Campaign is one in Peru that began two days ago and ends in two.
func Campaign(discounts []campaigns.Discount, offers ...campaigns.Offer) campaigns.Campaign {
	now := time.Now().UTC().Truncate(time.Minute)
	window := model.Window{Starts: now.AddDate(0, 0, -2), Ends: now.AddDate(0, 0, 2)}
	return campaigns.Campaign{Header: campaigns.Header{Name: "Verano", Country: "PE", Window: window}, Discounts: discounts, Offers: offers}
}

// Off is one discount on some products.
func Off(rate model.Rate, skus ...string) (discounts []campaigns.Discount) {
	for _, sku := range skus {
		discounts = append(discounts, campaigns.Discount{Product: campaigns.Product{SKU: sku}, Rate: rate})
	}
	return discounts
}

// Prizes offers a quantity of prizes, each of some units of a product, to orders from minNet.
func Prizes(quantity, units int64, sku string, minNet int64) campaigns.Offer {
	return campaigns.Offer{MinNet: minNet, Product: campaigns.Product{SKU: sku}, Units: units, Quantity: quantity}
}

// Launch stores a campaign.
func (c *Company) Launch(campaign campaigns.Campaign) campaigns.Campaign {
	c.t.Helper()
	id, err := c.Campaigns.Create(c.t.Context(), model.System, "", campaign)
	c.Must(err)
	return c.Campaign(id)
}

// Campaign reads a campaign as it stands.
func (c *Company) Campaign(id int64) campaigns.Campaign {
	c.t.Helper()
	campaign, err := c.Campaigns.Get(c.t.Context(), model.System, id)
	c.Must(err)
	return campaign
}
