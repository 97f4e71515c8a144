package support

import (
	"context"

	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
	"surtido/store/orders"
)

// undoHandling gives the item back to who had it, and takes back a request or a verdict, unless someone
// has changed those since. History keeps the action, and gains an event that says it was undone.
func undoHandling(ctx context.Context, tx *db.Tx, write gate.Undoing[inbox.Item, inbox.Item]) error {
	before, _, err := inbox.Lock(ctx, tx, write.Out.OrderID)
	if err != nil {
		return err
	}
	approved := write.Out.Approval != write.Prior.Approval && write.Out.Approval == inbox.Approval{Verdict: inbox.Approved}
	if approved && (before.Outcome == inbox.ByHand || before.Outcome == inbox.Cancelled) {
		return model.Conflict("reversal.needs_person") // Someone has acted on the approval.
	}
	after := before
	after.Version++
	if after.Equal(write.Out.Holder) {
		after.Holder = write.Prior.Holder
	}
	putBack(&after.Approval, write.Prior.Approval, write.Out.Approval)
	inbox.Record(tx, inbox.Event{Kind: "undone"}, before, after)
	return nil
}

func undoCancel(ctx context.Context, tx *db.Tx, write gate.Undoing[inbox.Item, inbox.Item]) error {
	return orders.Restore(ctx, tx, write.Out.OrderID)
}
