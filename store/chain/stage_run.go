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

// Start sends new orders down the chain.
func Start(tx *db.Tx, orders []*model.Order) {
	outbox.Add(tx, model.StageInvoicing.Work(), orderlog.IDs(orders)...)
}

// Run takes the orders that wait for a stage through it, as one set, and reports whether more may be waiting.
func (c *Chain) Run(ctx context.Context, stage model.Stage) (more bool, err error) {
	return outbox.Consume(ctx, c.db, stage.Work(), func(ctx context.Context, tx *db.Tx, ids []int64) error {
		began := time.Now()
		tx.AfterCommit(func() { c.timed(stage, false, time.Since(began)) })
		return finish(ctx, tx, stage, ids, nil, 0)
	})
}

// finish commits a stage's effect together with its receipt, the new state and the next command.
// Orders that have moved on are left alone, so a repeated or late attempt changes nothing.
func finish(ctx context.Context, tx *db.Tx, stage model.Stage, ids []int64, references map[int64]string, actorID int64) error {
	orders, err := lockAwaiting(ctx, tx, stage, steps[stage].reads, ids)
	if err != nil || len(orders) == 0 {
		return err
	}
	closeItems(tx, inbox.Recovered, actorID, orders)
	next := stage.Next()
	var cleared map[int64]clearance
	if next == model.StageHandover {
		cleared = readClearances(tx, orders)
	}
	if err := steps[stage].effect(ctx, tx, orders, references); err != nil {
		return err
	}
	var log orderlog.Log
	for _, order := range orders {
		log.Add(order, model.Event{
			Kind: model.EventStageDone, Stage: stage, ActorID: actorID, Detail: model.EventDetail{Reference: references[order.ID]},
		})
	}
	if next != model.StageHandover {
		outbox.Add(tx, next.Work(), orderlog.IDs(orders)...)
	} else if err := release(ctx, tx, &log, orders, cleared, 0); err != nil {
		return err
	}
	log.Write(tx)
	return nil
}

// lockAwaiting locks the orders and returns those that need the stage now and pass its check.
// Those that fail it go to a person.
func lockAwaiting(ctx context.Context, tx *db.Tx, stage model.Stage, parts orderlog.Parts, ids []int64) ([]*model.Order, error) {
	orderlog.QueueLock(tx, ids)
	refusal := steps[stage].refusals(tx, ids)
	orders, err := orderlog.Read(ctx, tx, parts, ids...)
	if err != nil {
		return nil, err
	}
	orders = slices.DeleteFunc(orders, func(o *model.Order) bool { return !o.State.Awaits(stage) })
	var passed []*model.Order
	for _, order := range orders {
		if key := refusal(order); key == "" {
			passed = append(passed, order)
		} else if err := refuse(ctx, tx, order, model.EventDetail{Key: key}); err != nil {
			return nil, err
		}
	}
	return passed, nil
}

// refuse sends a locked order straight to a person: trying again would only be refused again.
func refuse(ctx context.Context, tx *db.Tx, order *model.Order, why model.EventDetail) error {
	var log orderlog.Log
	log.Add(order, model.Event{Kind: model.EventRefused, Stage: order.State.Stage, Detail: why})
	log.Write(tx)
	// An item that is open for a stall gives way to one that has the reason.
	closeItems(tx, inbox.Refused, 0, []*model.Order{order})
	return Escalate(ctx, tx, inbox.Escalation{
		OrderID: order.ID, Stage: order.State.Stage, Cause: model.CauseRefused, Reason: why.Reason + why.Key, StalledSince: time.Now(),
	})
}

// closeItems ends the inbox items of locked orders. One opened this very instant is left to the sweep.
func closeItems(tx *db.Tx, outcome inbox.Outcome, actorID int64, orders []*model.Order) {
	var escalated []int64
	for _, order := range orders {
		if order.Escalated {
			escalated, order.Escalated = append(escalated, order.ID), false
		}
	}
	inbox.Close(tx, outcome, actorID, escalated...)
}
