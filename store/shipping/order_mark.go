package shipping

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"surtido/store/credit"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

// Target is an order, with the version of its shipment that the caller saw.
type Target struct {
	OrderID int64 `json:"order_id"`
	// Version may be zero, which is the same as seeing that nothing has come back.
	Version int `json:"version"`
}

// String writes the target as a form's value, which ParseTarget reads.
func (t Target) String() string { return fmt.Sprint(t.OrderID, "-", t.Version) }

// ParseTarget reads an order's id, with or without a version.
func ParseTarget(text string) (Target, error) {
	id, version, versioned := strings.Cut(text, "-")
	var t Target
	var ok bool
	var err error
	if t.OrderID, ok = model.ParseOrderID(id); versioned {
		t.Version, err = strconv.Atoi(version)
	}
	if !ok || err != nil {
		return Target{}, errNoOrder()
	}
	return t, nil
}

// Marked is what became of one Target.
type Marked struct {
	OrderID int64
	Order   *model.Order // as it now stands; nil if it wasn't found
	Changed bool
	Refusal *model.Error
}

type marking struct {
	Changed []Target `json:"orders"` // each with the version that the step left

	all []Marked
}

var marks = func() map[Step]*gate.Operation[[]Target, marking] {
	all := map[Step]*gate.Operation[[]Target, marking]{}
	for _, step := range Steps {
		inverse := gate.UndoWith(step.undo)
		if moves[step].opposite == "" { // Only logistics knows what it has.
			inverse = gate.NeedsPerson()
		}
		all[step] = gate.Declare("order."+string(step), model.ShipOrders, gate.Each(step.apply), inverse)
	}
	return all
}()

// Mark takes a step for each order that allows it, in one commit. Taking it again changes nothing.
func (s *Shipping) Mark(ctx context.Context, actor model.Actor, step Step, targets ...Target) ([]Marked, error) {
	if marks[step] == nil {
		return nil, model.NotFound("error.not_found")
	}
	result, err := marks[step].Do(ctx, s.db, actor, "", targets)
	return result.all, err
}

// MarkOne is Mark for a single order, whose refusal is the error.
func (s *Shipping) MarkOne(ctx context.Context, actor model.Actor, step Step, target Target) (*model.Order, error) {
	all, err := s.Mark(ctx, actor, step, target)
	if err != nil {
		return nil, err
	}
	if all[0].Refusal != nil {
		return nil, all[0].Refusal
	}
	return all[0].Order, nil
}

func (s Step) apply(ctx context.Context, tx *db.Tx, write *gate.Write[[]Target, marking]) error {
	if err := checkCount(len(write.In)); err != nil {
		return err
	}
	found, err := lock(ctx, tx, write.Actor, idsOf(write.In))
	if err != nil {
		return err
	}
	var orders []*model.Order
	chosen := map[int64]bool{}
	for _, target := range write.In {
		marked := Marked{OrderID: target.OrderID, Order: found[target.OrderID]}
		switch order := marked.Order; {
		case order == nil:
			marked.Refusal = errNoOrder()
		case chosen[order.ID] || s.taken(order):
		case !s.Allows(order):
			marked.Refusal = refuseAsItStands(order)
		case moves[s].event != "" && target.stale(order):
			marked.Refusal = conflict(order, "shipping.changed")
		default:
			orders, chosen[order.ID], marked.Changed = append(orders, order), true, true
		}
		write.Out.all = append(write.Out.all, marked)
	}
	if write.Unchanged = len(orders) == 0; write.Unchanged {
		return nil
	}
	if err := s.take(ctx, tx, orders, write.Actor.ID, write.ID, model.EventDetail{}); err != nil {
		return err
	}
	write.Subject = subject(orderlog.IDs(orders))
	write.Out.Changed = db.Column(orders, func(o *model.Order) Target { return Target{o.ID, o.Shipment().Version} })
	return nil
}

func idsOf(targets []Target) []int64 {
	return db.Column(targets, func(t Target) int64 { return t.OrderID })
}

func (t Target) stale(order *model.Order) bool {
	if t.Version == 0 {
		return len(order.Returns) > 0
	}
	return t.Version != order.Shipment().Version
}

func refuseAsItStands(order *model.Order) *model.Error {
	if order.State.Status == model.StatusShipped && len(order.Returns) > 0 {
		return conflict(order, "shipping.part_returned")
	}
	if order.State.Status == model.StatusShipped && order.GavePrize() {
		return conflict(order, "prize.already.handed_over")
	}
	return conflict(order, "shipping.is."+string(order.State.Status))
}

// undo takes the opposite step, except for orders whose shipment someone else has changed since: their word stands.
func (s Step) undo(ctx context.Context, tx *db.Tx, write gate.Undoing[any, marking]) error {
	opposite := moves[s].opposite
	found, err := lock(ctx, tx, model.System, idsOf(write.Out.Changed))
	if err != nil {
		return err
	}
	var orders []*model.Order
	for _, target := range write.Out.Changed {
		if order := found[target.OrderID]; opposite.Allows(order) && !changedByAnother(order, target.Version) {
			orders = append(orders, order)
		}
	}
	why := model.EventDetail{Key: "cancelled.reversed"}
	if opposite != Deliver {
		return opposite.take(ctx, tx, orders, 0, write.ReversalID, why)
	}
	moves[Deliver].take(tx, orders, 0, write.ReversalID, why)
	return credit.DeliveryRestored(ctx, tx, credit.Author{JournalID: write.ReversalID}, orders, write.EntryID)
}

// changedByAnother reports whether a later version of the shipment is the work of another person than that one was.
func changedByAnother(order *model.Order, version int) bool {
	var author int64
	for _, event := range order.Events {
		if !event.Kind.ChangesShipment() {
			continue
		}
		if version--; version == 0 {
			author = event.ActorID
		} else if version < 0 && event.ActorID != 0 && event.ActorID != author {
			return true
		}
	}
	return false
}
