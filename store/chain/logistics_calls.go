package chain

import (
	"context"
	"slices"
	"time"

	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// OrderCall is the data of an order.ready or order.cancelled webhook.
type OrderCall struct {
	Order model.OrderJSON `json:"order"`
}

// ClaimHandovers takes in hand ready orders that logistics hasn't accepted. A cancelled one is never offered again.
func (c *Chain) ClaimHandovers(ctx context.Context, limit int) (calls []model.Call, more bool, err error) {
	return c.claimOffers(ctx, model.WorkOrderReady, limit)
}

func (c *Chain) claimOffers(ctx context.Context, work model.Work, limit int) (calls []model.Call, more bool, err error) {
	return outbox.Claim(ctx, c.db, work, limit, func(ctx context.Context, tx *db.Tx, claims []model.Claim) (calls []model.Call, _ error) {
		orders, err := orderlog.Lock(ctx, tx, orderlog.Whole, outbox.Subjects(claims)...)
		if err != nil {
			return nil, err
		}
		var log orderlog.Log
		for _, claim := range claims {
			order := find(orders, claim.Subject)
			if !order.OwedToLogistics() || order.PendingWork() != work {
				outbox.Done(tx, work, order.ID)
				continue
			}
			noteAsking(&log, order, model.StageHandover)
			calls = append(calls, model.Call{Claim: claim, Key: c.key(order, "ready"), Type: "order.ready", Data: OrderCall{order.Wire()}})
		}
		log.Write(tx)
		return calls, nil
	})
}

// SettleHandovers records the answers of logistics.
func (c *Chain) SettleHandovers(ctx context.Context, answers []model.Answer) error {
	return c.settleOffers(ctx, model.WorkOrderReady, answers)
}

func (c *Chain) settleOffers(ctx context.Context, work model.Work, answers []model.Answer) error {
	return outbox.SettleUntilAccepted(ctx, c.db, work, answers, func(ctx context.Context, tx *db.Tx, ids []int64) error {
		orders, err := orderlog.Lock(ctx, tx, orderlog.History, ids...)
		accept(tx, slices.DeleteFunc(orders, func(o *model.Order) bool { return !o.OwedToLogistics() }), 0, "")
		return err
	})
}

func accept(tx *db.Tx, orders []*model.Order, actorID int64, reference string) {
	closeItems(tx, inbox.Recovered, actorID, orders)
	var log orderlog.Log
	for _, order := range orders {
		log.Add(order, model.Event{
			Kind: model.EventAccepted, Stage: model.StageHandover, ActorID: actorID, Detail: model.EventDetail{Reference: reference},
		})
	}
	log.Write(tx)
}

// ClaimCancellations takes in hand cancelled orders that logistics was offered. One whose offer
// is still on its way waits for it, so that the two can't arrive in the wrong order.
func (c *Chain) ClaimCancellations(ctx context.Context, limit int) (calls []model.Call, more bool, err error) {
	return outbox.Claim(ctx, c.db, model.WorkOrderCancelled, limit, func(ctx context.Context, tx *db.Tx, claims []model.Claim) (calls []model.Call, _ error) {
		var beingOffered []int64
		db.CollectValues(tx, &beingOffered, `
			SELECT subject_id FROM outbox WHERE work = ANY ($1) AND subject_id = ANY ($2) AND claimed_by IS NOT NULL`,
			OfferWorks, outbox.Subjects(claims))
		orders, err := orderlog.Read(ctx, tx, orderlog.Whole, outbox.Subjects(claims)...)
		if err != nil {
			return nil, err
		}
		outbox.Schedule(tx, model.WorkOrderCancelled, 100*time.Millisecond, beingOffered...)
		for _, claim := range claims {
			if order := find(orders, claim.Subject); !slices.Contains(beingOffered, order.ID) {
				calls = append(calls, model.Call{Claim: claim, Key: c.key(order, "cancelled"), Type: "order.cancelled", Data: OrderCall{order.Wire()}})
			}
		}
		return calls, nil
	})
}

// SettleCancellations records the answers of logistics.
func (c *Chain) SettleCancellations(ctx context.Context, answers []model.Answer) error {
	return outbox.SettleUntilAccepted(ctx, c.db, model.WorkOrderCancelled, answers, nil)
}
