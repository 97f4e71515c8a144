package campaigns

import (
	"context"
	"slices"
	"strconv"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
	"surtido/store/stock"
)

// PrizeKey names a prize: an order wins at most one in a campaign.
type PrizeKey struct {
	OrderID    int64 `json:"order_id"`
	CampaignID int64 `json:"campaign_id"`
}

// settled is what the journal keeps of a prize's end.
type settled struct {
	PrizeKey
	SKU   string           `json:"sku"`
	Units int64            `json:"units"`
	State model.PrizeState `json:"state"`

	order *model.Order
}

var (
	handOver = gate.Declare("prize.hand_over", model.SettlePrizes, settle(model.PrizeHandedOver), gate.UndoWith(undoSettlement))
	putBack  = gate.Declare("prize.return", model.SettlePrizes, settle(model.PrizeReturned), gate.UndoWith(undoSettlement))
)

// Settler is HandOver or Return.
type Settler func(context.Context, model.Actor, PrizeKey) (*model.Order, error)

// HandOver takes a prize's goods out of stock, and gives its order. The order must have shipped, so that it
// can't be cancelled with the prize kept. Handing it over again changes nothing.
func (c *Campaigns) HandOver(ctx context.Context, actor model.Actor, key PrizeKey) (*model.Order, error) {
	done, err := handOver.Do(ctx, c.db, actor, "", key)
	return done.order, err
}

// Return puts a prize that wasn't handed over back in stock and on offer, and gives its order. Returning it again changes nothing.
func (c *Campaigns) Return(ctx context.Context, actor model.Actor, key PrizeKey) (*model.Order, error) {
	done, err := putBack.Do(ctx, c.db, actor, "", key)
	return done.order, err
}

func settle(to model.PrizeState) gate.Apply[PrizeKey, settled] {
	return gate.Each(func(ctx context.Context, tx *db.Tx, write *gate.Write[PrizeKey, settled]) error {
		order, prize, err := lockPrize(ctx, tx, write.Actor, write.In)
		if err != nil {
			return err
		}
		write.Out, write.Subject = settled{write.In, prize.SKU, prize.Units, to, order}, "order:"+strconv.FormatInt(order.ID, 10)
		switch {
		case prize.State == to:
			write.Unchanged = true
			return nil
		case prize.State != model.PrizeWon:
			return model.Conflict("prize.already."+string(prize.State), "Number", order.Number())
		case to == model.PrizeHandedOver && !order.State.HasLeft():
			return model.Conflict("prize.not_shipped", "Number", order.Number())
		}
		var log orderlog.Log
		stock.Hold(tx, Lock(tx, order).Items)
		change(tx, &log, order, prize, to, author{write.Actor.ID, write.ID})
		log.Write(tx)
		return nil
	})
}

// lockPrize locks a prize's order. Every change of a prize begins so, which is why two can't both find it won.
func lockPrize(ctx context.Context, tx *db.Tx, actor model.Actor, key PrizeKey) (*model.Order, *model.Prize, error) {
	orders, err := orderlog.Lock(ctx, tx, orderlog.Whole, key.OrderID)
	if err != nil {
		return nil, nil, err
	}
	for _, order := range orders {
		if i := slices.IndexFunc(order.Prizes, func(p model.Prize) bool { return p.CampaignID == key.CampaignID }); i >= 0 && actor.Sees(order) {
			return order, &order.Prizes[i], nil
		}
	}
	return nil, nil, model.NotFound("prize.not_found")
}

// undoSettlement makes the prize won again, or frees it if its order has stopped earning it.
func undoSettlement(ctx context.Context, tx *db.Tx, write gate.Undoing[any, settled]) error {
	order, prize, err := lockPrize(ctx, tx, model.System, write.Out.PrizeKey)
	if err != nil || prize.State != write.Out.State {
		return err
	}
	chance := model.Chance{PrizeTerms: prize.PrizeTerms}
	order.Chances = model.Chances{chance}
	d := Lock(tx, order)
	levels := stock.Lock(tx, d.Items)
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	to := model.PrizeFreed
	if order.Earns(*prize) {
		to = model.PrizeWon
	}
	if to == model.PrizeWon && prize.State == model.PrizeReturned {
		switch obstacle := d.obstacle(levels, order, chance); obstacle {
		case model.AlreadyWon: // The shop has had another in its place.
			return nil
		case model.NoneLeft, model.NoStock:
			return model.Conflict(model.PrizeMissedKey + string(obstacle))
		}
	}
	var log orderlog.Log
	change(tx, &log, order, prize, to, author{journalID: write.ReversalID})
	log.Write(tx)
	return nil
}
