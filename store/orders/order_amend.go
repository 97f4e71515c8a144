package orders

import (
	"context"

	"surtido/store/chain"
	"surtido/store/credit"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
	"surtido/store/stock"
)

type amendment struct {
	OrderID int64
	Lines   []Wanted

	cart confirmedCart
}

var amend = gate.Declare("order.amend", model.WriteOrders, gate.Each(applyAmendment), gate.UndoWith(undoAmendment))

// Amend cancels an order and places another with these lines, at today's prices, in one step.
// If it is refused, the original stays as it was.
func (o *Orders) Amend(ctx context.Context, actor model.Actor, key string, orderID int64, lines []Wanted) (*model.Order, error) {
	return o.amend(ctx, actor, key, amendment{OrderID: orderID, Lines: lines})
}

func (o *Orders) amend(ctx context.Context, actor model.Actor, key string, a amendment) (_ *model.Order, err error) {
	if a.Lines, err = tidy(a.Lines); err != nil {
		return nil, err
	}
	result, err := amend.Do(ctx, o.db, actor, key, a)
	o.noteShortage(ctx, key, err)
	return o.orderOf(ctx, actor, result, err)
}

func applyAmendment(ctx context.Context, tx *db.Tx, write *gate.Write[amendment, written]) error {
	old, err := lockOwn(ctx, tx, write.Actor, write.In.OrderID)
	if err != nil {
		return err
	}
	if err := checkChangeable(old); err != nil {
		return err
	}
	write.Prior = summarize(old)
	d := &draft{Request: Request{Shop: model.CodeKey(old.ShopCode), Lines: write.In.Lines, Reference: old.Reference}, actor: write.Actor, journalID: write.ID}
	d.amends = old.ID
	if err := prepare(ctx, tx, []*draft{d}); err != nil {
		return err
	}
	if d.err != nil {
		return d.err
	}
	d.order.ReplacesID = old.ID
	d.order.Chances = chancesKeeping(d.order.Chances, d.order.Country, old).Within(d.order.Net)
	if err := exchange(ctx, tx, old, d.order, write.Actor.ID, model.EventDetail{Key: "cancelled.amended"}); err != nil {
		return err
	}
	write.In.cart.empty(tx, d.order)
	write.Out, write.Subject = summarize(d.order), subject(d.order.ID)
	return nil
}

// exchange cancels a locked order and inserts another, which may use the stock and the credit that the first one frees.
func exchange(ctx context.Context, tx *db.Tx, old, replacement *model.Order, actorID int64, why model.EventDetail) error {
	limits := credit.LockLimits(tx, old.ShopID)
	levels, prizes, err := lockStock(ctx, tx, old, replacement)
	if err != nil {
		return err
	}
	if err := limits.Check(replacement, old.Total()); err != nil {
		return err
	}
	// Whether they are reserved or deducted, its units become available again.
	levels.Apply(stock.ForOrders(stock.Released, old)...)
	prizes.Forgo(levels, old)
	if err := reserve(levels, replacement); err != nil {
		return err
	}
	if err := chain.Undo(ctx, tx, old, actorID, why); err != nil {
		return err
	}
	insert(tx, replacement)
	prizes.Award(tx, levels, replacement)
	return nil
}
