package orders

import (
	"context"
	"strings"

	"surtido/store/chain"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

type cancellation struct {
	OrderID int64
	Reason  string
}

var cancel = gate.Declare("order.cancel", model.WriteOrders, gate.Each(applyCancellation), gate.UndoWith(undoCancellation))

// Cancel undoes an order that hasn't shipped, all in one commit. Cancelling it again changes nothing.
func (o *Orders) Cancel(ctx context.Context, actor model.Actor, orderID int64, reason string) (*model.Order, error) {
	reason = strings.TrimSpace(reason)
	if err := model.CheckText(reason, model.MaxNoteLength); err != nil {
		return nil, err
	}
	result, err := cancel.Do(ctx, o.db, actor, "", cancellation{orderID, reason})
	return o.orderOf(ctx, actor, result, err)
}

func applyCancellation(ctx context.Context, tx *db.Tx, write *gate.Write[cancellation, written]) error {
	order, err := lockOwn(ctx, tx, write.Actor, write.In.OrderID)
	if err != nil {
		return err
	}
	write.Prior, write.Subject = summarize(order), subject(order.ID)
	if write.Unchanged = order.State.Status == model.StatusCancelled; !write.Unchanged {
		if err := checkChangeable(order); err != nil {
			return err
		}
		if err := chain.Cancel(ctx, tx, order, write.Actor.ID, model.EventDetail{Reason: write.In.Reason}); err != nil {
			return err
		}
	}
	write.Out = summarize(order)
	return nil
}

// lockOwn locks and reads an order of a shop that the actor serves.
func lockOwn(ctx context.Context, tx *db.Tx, actor model.Actor, id int64) (*model.Order, error) {
	orders, err := orderlog.Lock(ctx, tx, orderlog.Whole, id)
	order, err := onlySeen(actor, orders, err)
	if err == nil && !actor.Serves(order.ShopAccess) {
		return nil, model.Forbidden("order.shop_moved")
	}
	return order, err
}

func checkChangeable(order *model.Order) error {
	switch {
	case order.State.Status == model.StatusCancelled:
		return model.Conflict("order.already_cancelled", "Number", order.Number())
	case !order.State.Changeable():
		return model.Conflict("order.already_shipped", "Number", order.Number())
	}
	return nil
}
