package shipping

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Return is what came back of one order. Its Version must be the current one.
type Return struct {
	Target
	Lines []Back
}

// A credit note is never withdrawn, and only a person can tell where the goods really are.
var takeBack = gate.Declare("order.return", model.ShipOrders, gate.Each(applyReturn), gate.NeedsPerson())

// Return takes goods back, all of its lines or none, once for its key, and gives the order with its new credit note.
func (s *Shipping) Return(ctx context.Context, actor model.Actor, key string, r Return) (*model.Order, error) {
	r.Lines = db.Column(r.Lines, Back.tidy)
	if _, err := takeBack.Do(ctx, s.db, actor, key, r); err != nil {
		return nil, err
	}
	return s.Order(ctx, actor, r.OrderID)
}

func applyReturn(ctx context.Context, tx *db.Tx, write *gate.Write[Return, credited]) error {
	r := write.In
	if len(r.Lines) == 0 || len(r.Lines) > MaxReturnLines {
		return model.Invalid("return.no_lines", "Max", MaxReturnLines)
	}
	found, err := lock(ctx, tx, write.Actor, []int64{r.OrderID})
	if err != nil {
		return err
	}
	order := found[r.OrderID]
	switch {
	case order == nil:
		return errNoOrder()
	case !order.State.Returnable():
		return refuseAsItStands(order)
	case r.Version != order.Shipment().Version:
		return conflict(order, "shipping.changed")
	}
	d, refusal := newDraft(order), model.Conflict("return.refused")
	for _, back := range r.Lines {
		if detail := d.add(back); detail != nil {
			if refusal = refusal.With(detail); detail.Kind == model.KindInvalid {
				refusal.Kind = model.KindInvalid
			}
		}
	}
	if refusal.Details != nil {
		return refusal
	}
	made, err := commit(ctx, tx, []*draft{d}, write.Actor, write.ID)
	if err != nil {
		return err
	}
	write.Out, write.Subject = made[0], subject([]int64{order.ID})
	return nil
}
