package shipping

import (
	"context"

	"surtido/store/chain"
	"surtido/store/credit"
	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
	"surtido/store/stock"
)

// Step is something that the warehouse does to an order on the board.
type Step string

// The steps.
const (
	Ship         Step = "ship"
	Deliver      Step = "deliver"
	UndoShipping Step = "undo_shipping"
	UndoDelivery Step = "undo_delivery"
	Resend       Step = "resend"    // offers it to logistics again, now
	HandOver     Step = "hand_over" // says that logistics has it by other means
)

// Steps lists them all.
var Steps = []Step{Ship, Deliver, UndoShipping, UndoDelivery, Resend, HandOver}

// move is a step that changes an order's status.
type move struct {
	from, to model.Status
	event    model.EventKind
	stock    stock.Kind // empty: none moves
	opposite Step
}

var moves = map[Step]move{
	Ship:         {model.StatusReady, model.StatusShipped, model.EventShipped, stock.Shipped, UndoShipping},
	UndoShipping: {model.StatusShipped, model.StatusReady, model.EventShippingUndone, stock.ShippingUndone, Ship},
	Deliver:      {model.StatusShipped, model.StatusDelivered, model.EventDelivered, "", UndoDelivery},
	UndoDelivery: {model.StatusDelivered, model.StatusShipped, model.EventDeliveryUndone, "", Deliver},
}

// Allows reports whether the step can be taken now for an order that was read whole.
func (s Step) Allows(order *model.Order) bool {
	switch s {
	case Resend:
		return order.OwedToLogistics()
	case HandOver: // Before it ships, that is for the inbox to say.
		return order.OwedToLogistics() && order.State.HasLeft()
	case UndoShipping:
		return order.State.Status == moves[s].from && len(order.Returns) == 0 && !order.GavePrize()
	default:
		return order.State.Status == moves[s].from
	}
}

// taken reports whether the order is already where the step would put it.
func (s Step) taken(order *model.Order) bool {
	switch s {
	case Resend, HandOver:
		return order.Count(model.EventAccepted, model.StageHandover) > 0
	case Ship:
		return order.State.Returnable()
	default:
		return order.State.Status == moves[s].to
	}
}

// take queues the step for locked orders that allow it.
func (s Step) take(ctx context.Context, tx *db.Tx, orders []*model.Order, actorID, journalID int64, why model.EventDetail) error {
	switch s {
	case Resend:
		chain.Resume(tx, actorID, orders...)
	case HandOver:
		chain.AcceptByHand(tx, actorID, "", orders...)
	default:
		moves[s].take(tx, orders, actorID, journalID, why)
	}
	switch by := (credit.Author{ActorID: actorID, JournalID: journalID}); s {
	case Deliver:
		return credit.Delivered(ctx, tx, by, orders)
	case UndoDelivery:
		return credit.DeliveryUndone(ctx, tx, by, orders)
	default:
		return nil
	}
}

func (m move) take(tx *db.Tx, orders []*model.Order, actorID, journalID int64, why model.EventDetail) {
	var log orderlog.Log
	for _, order := range orders {
		log.Add(order, model.Event{Kind: m.event, ActorID: actorID, Detail: why})
	}
	if log.Write(tx); m.stock == "" {
		return
	}
	chain.Reoffer(tx, actorID, orders)
	movements := stock.ForOrders(m.stock, orders...)
	for i := range movements {
		movements[i].JournalID = journalID
	}
	stock.Hold(tx, stock.Items(movements))
	stock.Move(tx, movements)
}
