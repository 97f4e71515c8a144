package support

import (
	"context"
	"maps"
	"strconv"

	"surtido/store/chain"
	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

type request struct {
	Target
	Command
}

// turn is one action in progress. Its step changes item, and the difference becomes the event.
type turn struct {
	Command
	tx    *db.Tx
	actor model.Actor
	item  inbox.Item
}

// An effect is what an action does to its order, which is locked and whole.
type effect func(ctx context.Context, t *turn, order *model.Order) error

type operation = gate.Operation[request, inbox.Item]

var operations = map[Action]*operation{
	Claim:       handling(Claim, claim),
	Release:     handling(Release, release),
	Assign:      handling(Assign, assign),
	Forward:     handling(Forward, forward),
	Return:      handling(Return, sendBack),
	AskApproval: handling(AskApproval, askApproval),
	Withdraw:    handling(Withdraw, withdraw),
	Approve:     handling(Approve, answer(inbox.Approved)),
	Decline:     handling(Decline, answer(inbox.Declined)),
	Note:        handling(Note, nil),
	// The order may have gone on to logistics, and its buyer did ask for it: whether to stop it is a person's call.
	Retry:  declare(Retry, nil, retry, gate.NeedsPerson()),
	Finish: declare(Finish, nil, finish, gate.NeedsPerson()),
	Cancel: declare(Cancel, nil, cancel, gate.UndoWith(undoCancel)),
}

// Act does one thing to an order's item. Of two people who act on the same version, the second gets a conflict
// with the FreshState. A note needs no version, and makes no one else's stale.
func (s *Support) Act(ctx context.Context, actor model.Actor, target Target, command Command) error {
	err := s.act(ctx, actor, "", target, command)
	if !model.IsKind(err, model.KindConflict) {
		return err
	}
	fresh, readErr := s.Get(ctx, actor, target.OrderID)
	if readErr != nil {
		return readErr
	}
	conflict := model.Conflict(model.AsError(err).Key, "Fresh", &fresh)
	maps.Copy(conflict.Args, model.AsError(err).Args)
	return conflict
}

// FreshState returns the item that a conflict of Act carries, as it stood just afterwards.
func FreshState(err error) (Case, bool) {
	if refusal := model.AsError(err); refusal != nil {
		if fresh, ok := refusal.Args["Fresh"].(*Case); ok {
			return *fresh, true
		}
	}
	return Case{}, false
}

func (s *Support) act(ctx context.Context, actor model.Actor, key string, target Target, command Command) error {
	if err := actor.Require(model.WorkInbox); err != nil {
		return err
	}
	command, err := command.checked()
	if err != nil {
		return err
	}
	_, err = operations[command.Action].Do(ctx, s.db, actor, key, request{target, command})
	if db.IsContended(err) { // A frozen process may hold a stalled order's lock.
		return model.Unavailable("inbox.busy")
	}
	return err
}

func handling(action Action, change step) *operation {
	return declare(action, change, nil, gate.UndoWith(undoHandling))
}

func declare(action Action, change step, affect effect, inverse gate.Inverse) *operation {
	apply := func(ctx context.Context, tx *db.Tx, write *gate.Write[request, inbox.Item]) (err error) {
		var orders []*model.Order
		if affect != nil {
			if orders, err = orderlog.Lock(ctx, tx, orderlog.Whole, write.In.OrderID); err != nil {
				return err
			}
		}
		before, err := lockAsSeen(ctx, tx, write.Actor, write.In)
		if err != nil {
			return err
		}
		t := &turn{Command: write.In.Command, tx: tx, actor: write.Actor, item: before}
		if action != Note {
			t.item.Version++
		}
		if change != nil {
			if err := change(ctx, t); err != nil {
				return err
			}
		}
		inbox.Record(tx, inbox.Event{Kind: string(action), ActorID: t.actor.ID, Note: t.Note}, before, t.item)
		write.Prior, write.Out, write.Subject = before, t.item, "order:"+strconv.FormatInt(before.OrderID, 10)
		if affect == nil {
			return nil
		}
		return affect(ctx, t, orders[0])
	}
	return gate.Declare("inbox."+string(action), model.WorkInbox, gate.Each(apply), inverse)
}

// lockAsSeen locks the item, and refuses unless it is as the actor saw it and allows the action.
func lockAsSeen(ctx context.Context, tx *db.Tx, actor model.Actor, in request) (inbox.Item, error) {
	item, found, err := inbox.Lock(ctx, tx, in.OrderID)
	switch {
	case err != nil:
		return item, err
	case !found || !actor.WorksIn(item.Country):
		return item, model.NotFound("inbox.not_found")
	case in.Action != Note && item.IsOpen() && item.Version != in.Version:
		return item, model.Conflict("inbox.stale")
	}
	return item, in.Action.Refusal(actor, item)
}

// retry leaves an unclaimed item unclaimed, so that the chain goes on trying if this attempt fails too.
func retry(ctx context.Context, t *turn, order *model.Order) error {
	return chain.Retry(ctx, t.tx, order, t.actor.ID)
}

func finish(ctx context.Context, t *turn, order *model.Order) error {
	// The reference vouches for the stage that the person saw, never for a later one.
	if order.State.Stage != t.item.Stage {
		return model.Conflict("inbox.stale")
	}
	return chain.FinishByHand(ctx, t.tx, order, t.actor.ID, t.Reference)
}

func cancel(ctx context.Context, t *turn, order *model.Order) error {
	if !order.State.Changeable() {
		return model.Conflict("inbox.stale")
	}
	return chain.Cancel(ctx, t.tx, order, t.actor.ID, model.EventDetail{Reason: t.Note})
}
