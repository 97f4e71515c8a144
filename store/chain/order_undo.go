package chain

import (
	"context"
	"slices"

	"surtido/store/campaigns"
	"surtido/store/credit"
	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/internal/outbox"
	"surtido/store/model"
	"surtido/store/stock"
)

// Undo cancels an order: it undoes the finished stages in reverse, frees the reservation, and tells
// every outside system that was asked about it, whether or not it answered.
// The caller has locked the order, read it whole, and locked its shop, the campaigns of its prizes and its stock.
func Undo(ctx context.Context, tx *db.Tx, order *model.Order, actorID int64, why model.EventDetail) error {
	closeItems(tx, inbox.Cancelled, actorID, []*model.Order{order})
	if order.Count(model.EventAsked, model.StageHandover) > 0 {
		outbox.Add(tx, model.WorkOrderCancelled, order.ID)
	}
	outbox.Withdraw(tx, model.WorkOrderReady, order.ID)
	outbox.Withdraw(tx, order.State.Stage.Work(), order.ID)

	var log orderlog.Log
	for _, stage := range slices.Backward(model.Stages) {
		if order.Count(model.EventAsked, stage) > 0 {
			outbox.Add(tx, stage.UndoWork(), order.ID)
		}
		if !stage.Before(order.State.Stage) {
			continue
		}
		if err := steps[stage].inverse(ctx, tx, order); err != nil {
			return err
		}
		log.Add(order, model.Event{Kind: model.EventStageUndone, Stage: stage})
	}
	stock.Move(tx, stock.ForOrders(stock.Released, order))
	log.Add(order, model.Event{Kind: model.EventCancelled, ActorID: actorID, Detail: why})
	campaigns.Free(tx, &log, order)
	log.Write(tx)
	return nil
}

// Cancel is Undo for a transaction that moves no other stock.
func Cancel(ctx context.Context, tx *db.Tx, order *model.Order, actorID int64, why model.EventDetail) error {
	credit.LockFor(tx, order)
	stock.Hold(tx, append(campaigns.Lock(tx, order).Items, stock.Items(stock.ForOrders(stock.Released, order))...))
	return Undo(ctx, tx, order, actorID, why)
}
