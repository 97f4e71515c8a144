package chain

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// Resume begins a new attempt at each order's pending stage, and at no other. The orders were read
// with their history. It needs none of their locks.
func Resume(tx *db.Tx, actorID int64, orders ...*model.Order) {
	var log orderlog.Log
	pending := map[model.Work][]int64{}
	for _, order := range orders {
		stage := order.State.Stage
		log.Add(order, model.Event{Kind: model.EventResumed, Stage: stage, Attempt: order.Attempt(stage) + 1, ActorID: actorID})
		pending[order.PendingWork()] = append(pending[order.PendingWork()], order.ID)
	}
	log.Write(tx)
	for work, ids := range pending {
		outbox.Renew(tx, work, ids...)
	}
}

// Retry is a person's Resume of an order that they have locked and read whole.
func Retry(_ context.Context, tx *db.Tx, order *model.Order, actorID int64) error {
	if !order.InChain() {
		return model.Conflict("chain.nothing_pending", "Number", order.Number())
	}
	Resume(tx, actorID, order)
	return nil
}

// FinishByHand finishes the pending stage of an order that a person has locked and read whole. They vouch
// for the outside system's part only: Surtido still makes its own checks, and never skips a clearance.
func FinishByHand(ctx context.Context, tx *db.Tx, order *model.Order, actorID int64, reference string) error {
	stage := order.State.Stage
	switch {
	case !order.InChain():
		return model.Conflict("chain.nothing_pending", "Number", order.Number())
	case order.AwaitsLogistics():
		AcceptByHand(tx, actorID, reference, order)
		return nil
	case stage == model.StageHandover:
		return model.Conflict("chain.not_cleared", "Number", order.Number())
	}
	refusal := steps[stage].refusals(tx, []int64{order.ID})
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	if key := refusal(order); key != "" {
		return &model.Error{Kind: model.KindConflict, Key: key}
	}
	// If the stage has a partner, it has done its part without being asked, and must still hear of a cancellation.
	_, partner, err := db.Value[bool](ctx, tx, `SELECT true FROM processes WHERE $1 = ANY (calls) LIMIT 1`, stage.Work())
	if err != nil {
		return err
	}
	if partner {
		var log orderlog.Log
		noteAsking(&log, order, stage)
		log.Write(tx)
	}
	outbox.Withdraw(tx, stage.Work(), order.ID)
	return finish(ctx, tx, stage, []int64{order.ID}, map[int64]string{order.ID: reference}, actorID)
}
