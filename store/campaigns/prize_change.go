package campaigns

import (
	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
	"surtido/store/stock"
)

// effects is what a prize in each state takes: of stock, for each of its units, and of its offer's quantity.
var effects = map[model.PrizeState]struct{ reserved, given, awarded int64 }{
	model.PrizeWon:        {reserved: 1, awarded: 1},
	model.PrizeHandedOver: {given: 1, awarded: 1},
}

// author is who changes a prize, and in which write. The zero author is the system, as part of an order's own write.
type author struct{ actorID, journalID int64 }

func itemOf(order *model.Order, terms model.PrizeTerms) stock.Item {
	return stock.Item{WarehouseID: order.WarehouseID, ProductID: terms.ProductID}
}

// movement has no order's id, because the chain holds those to the order's lines. Its note names the order.
func movement(order *model.Order, prize model.Prize, to model.PrizeState) stock.Movement {
	was, is := effects[prize.State], effects[to]
	return stock.Movement{
		Item: itemOf(order, prize.PrizeTerms), Kind: stock.Kind(to.Event()), Note: order.Number(),
		OnHand: (was.given - is.given) * prize.Units, Reserved: (is.reserved - was.reserved) * prize.Units,
	}
}

// change moves a prize to another state. Its order, its campaign and its stock are locked.
func change(tx *db.Tx, log *orderlog.Log, order *model.Order, prize *model.Prize, to model.PrizeState, by author) {
	moved := movement(order, *prize, to)
	moved.JournalID = by.journalID
	stock.Move(tx, []stock.Movement{moved})
	if delta := effects[to].awarded - effects[prize.State].awarded; delta != 0 {
		tx.Queue(`UPDATE prize_offers SET awarded = awarded + $2 WHERE id = $1`, prize.OfferID, delta)
	}
	tx.Queue(`INSERT INTO prize_states (order_id, campaign_id, shop_id, state) VALUES ($1, $2, $3, $4)
		ON CONFLICT (order_id, campaign_id) DO UPDATE SET state = $4`, order.ID, prize.CampaignID, order.ShopID, string(to))
	log.Add(order, model.Event{Kind: to.Event(), ActorID: by.actorID, Detail: model.EventDetail{Campaign: prize.CampaignID, Reference: prize.Campaign}})
	prize.State = to
}
