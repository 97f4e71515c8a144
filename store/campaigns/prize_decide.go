package campaigns

import (
	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
	"surtido/store/stock"
)

// Decider awards prizes under their campaigns' locks. It keeps count of its own
// decisions, so the orders of one transaction are decided as if one after another.
type Decider struct {
	// Items is the stock that the prizes may move. The caller locks it with the orders' own.
	Items []stock.Item

	left    map[int64]int64 // by offer
	winners map[winner]bool
}

type winner struct{ campaignID, shopID int64 }

// Lock queues the locking of the campaigns in which the orders hold a prize or can win one, which
// must come before stock's. For any other order it queues nothing. The next flush makes the Decider ready.
func Lock(tx *db.Tx, orders ...*model.Order) *Decider {
	d := &Decider{}
	var campaigns, shops []int64
	for _, order := range orders {
		for _, chance := range order.Chances.Keeping(order.Prizes, model.PrizeWon) {
			if chance.Obstacle == "" {
				campaigns, shops = append(campaigns, chance.CampaignID), append(shops, order.ShopID)
				d.Items = append(d.Items, itemOf(order, chance.PrizeTerms))
			}
		}
	}
	if campaigns == nil {
		return d
	}
	// The reads are statements of their own, so that they see what the lock's last holder committed.
	queueLock(tx, campaigns...)
	d.left, d.winners = map[int64]int64{}, map[winner]bool{}
	tx.Each(func(row pgx.CollectableRow) error {
		var id, left int64
		err := row.Scan(&id, &left)
		d.left[id] = left
		return err
	}, `SELECT id, quantity - awarded FROM prize_offers WHERE campaign_id = ANY ($1)`, campaigns)
	tx.Each(func(row pgx.CollectableRow) error {
		var w winner
		err := row.Scan(&w.campaignID, &w.shopID)
		d.winners[w] = true
		return err
	}, `SELECT a.* FROM unnest($1::bigint[], $2::bigint[]) a (campaign, shop), LATERAL (
			SELECT FROM prize_states WHERE campaign_id = a.campaign AND shop_id = a.shop AND state IN ('won', 'handed_over') LIMIT 1) held`, campaigns, shops)
	return d
}

// Forgo counts an order's prizes, and their goods, as free. Cancelling it makes that true.
func (d *Decider) Forgo(levels stock.Levels, order *model.Order) {
	for _, prize := range order.Prizes {
		if prize.State == model.PrizeWon {
			d.left[prize.OfferID]++
			delete(d.winners, winner{prize.CampaignID, order.ShopID})
			levels.Apply(movement(order, prize, model.PrizeFreed))
		}
	}
}

// Award gives each order, once inserted, the largest prize that it can have in each campaign, or records why it has none.
func (d *Decider) Award(tx *db.Tx, levels stock.Levels, orders ...*model.Order) {
	var log orderlog.Log
	for _, order := range orders {
		for _, chances := range order.Chances.ByCampaign() {
			for i := range chances {
				chances[i].Obstacle = d.obstacle(levels, order, chances[i])
			}
			if wins, _ := chances.Outlook(order.Net); wins != nil {
				d.award(tx, &log, levels, order, wins.PrizeTerms)
			} else if best := chances[0]; best.Obstacle != model.AlreadyWon {
				log.Add(order, model.Event{Kind: model.EventPrizeMissed, Detail: model.EventDetail{
					Campaign: best.CampaignID, Reference: best.Campaign, Key: model.PrizeMissedKey + string(best.Obstacle),
				}})
			}
		}
	}
	log.Write(tx)
}

func (d *Decider) obstacle(levels stock.Levels, order *model.Order, chance model.Chance) model.Obstacle {
	switch {
	case d.winners[winner{chance.CampaignID, order.ShopID}]:
		return model.AlreadyWon
	case chance.Obstacle != "":
		return chance.Obstacle
	case d.left[chance.OfferID] <= 0:
		return model.NoneLeft
	case levels[itemOf(order, chance.PrizeTerms)].Available() < chance.Units:
		return model.NoStock
	}
	return ""
}

func (d *Decider) award(tx *db.Tx, log *orderlog.Log, levels stock.Levels, order *model.Order, terms model.PrizeTerms) {
	d.left[terms.OfferID]--
	d.winners[winner{terms.CampaignID, order.ShopID}] = true
	prize := model.Prize{PrizeTerms: terms}
	levels.Apply(movement(order, prize, model.PrizeWon))
	tx.Queue(`INSERT INTO prizes (order_id, campaign_id, offer_id, min_net, product_id, units, campaign, sku, name) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		order.ID, terms.CampaignID, terms.OfferID, terms.MinNet, terms.ProductID, terms.Units, terms.Campaign, terms.SKU, terms.Name)
	change(tx, log, order, &prize, model.PrizeWon, author{})
	order.Prizes = append(order.Prizes, prize)
}

// Free gives up the prizes that a locked order has stopped earning and that haven't been handed over. Lock must have come first.
func Free(tx *db.Tx, log *orderlog.Log, order *model.Order) {
	for i, prize := range order.Prizes {
		if prize.State == model.PrizeWon && !order.Earns(prize) {
			change(tx, log, order, &order.Prizes[i], model.PrizeFreed, author{})
		}
	}
}
