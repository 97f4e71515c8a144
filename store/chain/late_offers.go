package chain

import (
	"context"
	"slices"

	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// An order may ship before logistics has accepted it. It is then no longer stalled, and no use to the inbox, but a
// receiver must still hear of it. So its offer moves to a queue that the monitor doesn't watch. Only the
// outbound role knows whether there is a receiver: it makes the call, or drops the row.

// OfferWorks are the queues of order.ready calls.
var OfferWorks = []model.Work{model.WorkOrderReady, model.WorkLateOffer}

// Reoffer moves the offers of locked orders that have just shipped, or just become ready again, to the right queue.
func Reoffer(tx *db.Tx, actorID int64, orders []*model.Order) {
	closeItems(tx, inbox.Recovered, actorID, orders)
	for _, work := range OfferWorks {
		var in, out []int64
		for _, order := range orders {
			if order.OwedToLogistics() && order.PendingWork() == work {
				in = append(in, order.ID)
			} else {
				out = append(out, order.ID)
			}
		}
		outbox.Withdraw(tx, work, out...)
		outbox.Renew(tx, work, in...)
	}
}

// ClaimLateOffers is ClaimHandovers for orders that have left. The call has the same key, and shows the order as it is now.
func (c *Chain) ClaimLateOffers(ctx context.Context, limit int) (calls []model.Call, more bool, err error) {
	return c.claimOffers(ctx, model.WorkLateOffer, limit)
}

// SettleLateOffers records the answers of logistics.
func (c *Chain) SettleLateOffers(ctx context.Context, answers []model.Answer) error {
	return c.settleOffers(ctx, model.WorkLateOffer, answers)
}

// DiscardLateOffers drops the offers of shipped orders in an installation that has no receiver.
func (c *Chain) DiscardLateOffers(ctx context.Context) (more bool, err error) {
	return outbox.Consume(ctx, c.db, model.WorkLateOffer, func(ctx context.Context, tx *db.Tx, ids []int64) error {
		orders, err := orderlog.Lock(ctx, tx, orderlog.Header, ids...)
		// Shipping had to leave behind a row that was locked or claimed at that instant.
		outbox.Done(tx, model.WorkOrderReady, orderlog.IDs(slices.DeleteFunc(orders, func(o *model.Order) bool { return !o.State.HasLeft() }))...)
		return err
	})
}

// AcceptByHand ends the offers of locked orders, on a person's word that logistics has them.
func AcceptByHand(tx *db.Tx, actorID int64, reference string, orders ...*model.Order) {
	// Logistics has them, so it must hear of a cancellation.
	var log orderlog.Log
	for _, order := range orders {
		noteAsking(&log, order, model.StageHandover)
	}
	log.Write(tx)
	accept(tx, orders, actorID, reference)
	for _, work := range OfferWorks {
		outbox.Withdraw(tx, work, orderlog.IDs(orders)...)
	}
}
