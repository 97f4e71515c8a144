package chain

import (
	"context"
	"fmt"
	"slices"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// A first failure waits longer than any learned deadline, so that the monitor's resume is the one next attempt.
// Later ones are the quiet retries of an order that is in the inbox.
var partnerBackoff = outbox.Backoff{First: 30 * time.Second, Longest: 5 * time.Minute}

// How often a failed call that a person has in hand is looked at, in case they have let go of it.
const claimedWait = 10 * time.Second

// StageCall is the data of a stage.run or stage.undo call.
type StageCall struct {
	Stage   model.Stage     `json:"stage"`
	Attempt int             `json:"attempt"`
	Order   model.OrderJSON `json:"order"`
}

// ClaimRuns takes in hand orders whose stage must ask its partner. Their deadlines start here.
func (c *Chain) ClaimRuns(ctx context.Context, stage model.Stage, limit int) (calls []model.Call, more bool, err error) {
	return outbox.Claim(ctx, c.db, stage.Work(), limit, func(ctx context.Context, tx *db.Tx, claims []model.Claim) (calls []model.Call, _ error) {
		orders, err := lockAwaiting(ctx, tx, stage, orderlog.Whole, outbox.Subjects(claims))
		if err != nil {
			return nil, err
		}
		withPerson, err := db.Values[int64](ctx, tx, `
			SELECT order_id FROM inbox_items WHERE order_id = ANY ($1) AND closed_at IS NULL AND assignee_id IS NOT NULL`, orderlog.IDs(orders))
		if err != nil {
			return nil, err
		}
		anyNew := len(orders) < len(claims) || slices.ContainsFunc(orders, func(o *model.Order) bool { return !wasAsked(o, stage) })
		if !anyNew {
			tx.CommitLazily() // These are repeats, so there is nothing new to remember. At worst they are made again, with the same keys.
		}
		var log orderlog.Log
		for _, claim := range claims {
			switch order := find(orders, claim.Subject); {
			case order == nil || standsRefused(order, stage):
				outbox.Done(tx, stage.Work(), claim.Subject)
			case claim.Failures > 0 && slices.Contains(withPerson, order.ID):
				outbox.Schedule(tx, stage.Work(), claimedWait, order.ID)
			default:
				noteAsking(&log, order, stage)
				calls = append(calls, model.Call{
					Claim: claim, Key: c.runKey(order, stage), Type: "stage.run", Data: StageCall{stage, order.Attempt(stage), order.Wire()},
				})
			}
		}
		log.Write(tx)
		return calls, nil
	})
}

// SettleRuns records a partner's answers. Any attempt's yes finishes the stage, once.
func (c *Chain) SettleRuns(ctx context.Context, stage model.Stage, answers []model.Answer) error {
	return outbox.Settle(ctx, c.db, func(tx *db.Tx) error {
		var accepted, answered []int64
		var refusals []model.Answer
		references := map[int64]string{}
		for _, answer := range answers {
			switch {
			case answer.Accepted:
				accepted, references[answer.Subject] = append(accepted, answer.Subject), answer.Reference
				tx.AfterCommit(func() { c.timed(stage, true, answer.Took) })
			case answer.Refused:
				refusals = append(refusals, answer)
			default:
				outbox.Fail(tx, stage.Work(), answer.Claim, answer.Reason, partnerBackoff)
				continue
			}
			answered = append(answered, answer.Subject)
		}
		if len(answered) == 0 {
			return nil
		}
		outbox.Done(tx, stage.Work(), accepted...)
		orderlog.QueueLock(tx, answered)
		if err := finish(ctx, tx, stage, accepted, references, 0); err != nil {
			return err
		}
		for _, answer := range refusals {
			if err := c.settleRefusal(ctx, tx, stage, answer); err != nil {
				return err
			}
		}
		return nil
	})
}

func (c *Chain) settleRefusal(ctx context.Context, tx *db.Tx, stage model.Stage, answer model.Answer) error {
	orders, err := orderlog.Read(ctx, tx, orderlog.History, answer.Subject)
	if err != nil {
		return err
	}
	order := orders[0]
	if order.State.Awaits(stage) && answer.Key != c.runKey(order, stage) {
		return nil // Another attempt has brought this refusal already.
	}
	if outbox.Done(tx, stage.Work(), order.ID); !order.State.Awaits(stage) {
		return nil
	}
	return refuse(ctx, tx, order, model.EventDetail{Reason: answer.Reason})
}

// standsRefused reports a refusal that no person has answered. A resume sent in the same instant doesn't count.
func standsRefused(order *model.Order, stage model.Stage) (refused bool) {
	for _, event := range order.Events {
		if event.Stage == stage && (event.Kind == model.EventRefused || event.Kind == model.EventResumed && event.ActorID != 0) {
			refused = event.Kind == model.EventRefused
		}
	}
	return refused
}

// runKey changes only when the partner has refused: until then it may have done the work, and must recognise a repeat.
func (c *Chain) runKey(order *model.Order, stage model.Stage) string {
	refusals := 0
	for _, event := range order.Events {
		if event.Kind == model.EventRefused && event.Stage == stage && event.Detail.Key == "" {
			refusals++
		}
	}
	return c.key(order, fmt.Sprintf("%s_%d", stage, refusals+1))
}

// key has no dot, which separates the parts of what a webhook's signature covers.
func (c *Chain) key(order *model.Order, what string) string {
	return fmt.Sprintf("%s_order_%d_%s", c.installation, order.ID, what)
}

// ClaimUndos takes in hand cancelled orders that the stage's partner must be told about.
func (c *Chain) ClaimUndos(ctx context.Context, stage model.Stage, limit int) (calls []model.Call, more bool, err error) {
	return outbox.Claim(ctx, c.db, stage.UndoWork(), limit, func(ctx context.Context, tx *db.Tx, claims []model.Claim) ([]model.Call, error) {
		orders, err := orderlog.Read(ctx, tx, orderlog.Whole, outbox.Subjects(claims)...)
		if err != nil {
			return nil, err
		}
		return db.Column(claims, func(claim model.Claim) model.Call {
			order := find(orders, claim.Subject)
			return model.Call{Claim: claim, Key: c.key(order, string(stage)+"_undo"), Type: "stage.undo", Data: StageCall{stage, claim.Failures + 1, order.Wire()}}
		}), nil
	})
}

// SettleUndos records a partner's answers. An undo is final, so it is sent until it is accepted.
func (c *Chain) SettleUndos(ctx context.Context, stage model.Stage, answers []model.Answer) error {
	return outbox.SettleUntilAccepted(ctx, c.db, stage.UndoWork(), answers, nil)
}

// noteAsking records, under the order's lock and before the call, that a cancellation must be told.
func noteAsking(log *orderlog.Log, order *model.Order, stage model.Stage) {
	if !wasAsked(order, stage) {
		log.Add(order, model.Event{Kind: model.EventAsked, Stage: stage})
	}
}

func wasAsked(order *model.Order, stage model.Stage) bool {
	return order.Count(model.EventAsked, stage) > 0
}

func find(orders []*model.Order, id int64) *model.Order {
	if i := slices.IndexFunc(orders, func(o *model.Order) bool { return o.ID == id }); i >= 0 {
		return orders[i]
	}
	return nil
}
