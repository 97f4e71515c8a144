package store_test

import (
	"testing"

	"surtido/store/campaigns"
	"surtido/store/model"
	"surtido/store/shipping"
	"surtido/store/storetest"
)

func campaignTrials(t *testing.T) map[string]trial {
	t.Helper()
	type write = func(*storetest.Company, model.Actor) error
	const (
		open   = `SELECT name FROM campaigns WHERE ended_at IS NULL`
		offers = `SELECT name, ends_at - starts_at, ARRAY(SELECT d::text FROM campaign_discounts d ORDER BY 1),
			ARRAY(SELECT f::text FROM prize_offers f ORDER BY 1) FROM campaigns`
		prizes = `SELECT order_id, state, (SELECT awarded FROM prize_offers), on_hand, reserved FROM prize_states, stock WHERE warehouse_id = 1 AND product_id = 3`
	)
	summer := storetest.Campaign(storetest.Off(500, "A", "B"), storetest.Prizes(5, 2, "C", 1000), storetest.Prizes(1, 9, "C", 9000))
	create := func(name string) write {
		return func(c *storetest.Company, actor model.Actor) error {
			named := summer
			named.Name = name
			_, err := c.Campaigns.Create(t.Context(), actor, "", named)
			return err
		}
	}
	edit := func(change func(*campaigns.Campaign)) write {
		return func(c *storetest.Company, actor model.Actor) error {
			campaign := c.Campaign(1)
			change(&campaign)
			return c.Campaigns.Edit(t.Context(), actor, campaign)
		}
	}
	launch := func(c *storetest.Company) { c.Launch(summer) }
	twoWinners := func(c *storetest.Company) {
		c.Launch(storetest.Campaign(nil, summer.Offers[0]))
		c.Mark(c.Ready("T1", storetest.Units("B", 1)), shipping.Ship)
		c.Mark(c.Ready("T2", storetest.Units("B", 1)), shipping.Ship)
	}
	settle := func(call func(*campaigns.Campaigns) campaigns.Settler, orderID int64) write {
		return func(c *storetest.Company, actor model.Actor) error {
			_, err := call(c.Campaigns)(t.Context(), actor, campaigns.PrizeKey{OrderID: orderID, CampaignID: 1})
			return err
		}
	}
	handOver, putBack := func(c *campaigns.Campaigns) campaigns.Settler { return c.HandOver }, func(c *campaigns.Campaigns) campaigns.Settler { return c.Return }
	return map[string]trial{
		"campaign.create": {write: create("First"), later: create("Second"), state: open},
		"campaign.end": {
			before: launch, later: create("Second"), state: open,
			write: func(c *storetest.Company, actor model.Actor) error { return c.Campaigns.End(t.Context(), actor, 1) },
		},
		"campaign.edit": {
			before: launch, state: offers,
			write: edit(func(c *campaigns.Campaign) {
				c.Name, c.Ends, c.Discounts = "Mine", c.Ends.AddDate(1, 0, 0), storetest.Off(9000, "A", "C")
				c.Offers[0].Units, c.Offers[1] = 50, storetest.Prizes(7, 7, "A", 1)
			}),
			later: edit(func(c *campaigns.Campaign) {
				c.Name, c.Discounts[0].Rate = "Theirs", 700
				for i := range c.Offers {
					if c.Offers[i].ID == 1 {
						c.Offers[i].Quantity = 8
					}
				}
			}),
		},
		"prize.hand_over": {before: twoWinners, write: settle(handOver, 1), later: settle(putBack, 2), state: prizes},
		"prize.return":    {before: twoWinners, write: settle(putBack, 1), later: settle(handOver, 2), state: prizes},
	}
}
