package orders

import (
	"context"
	"slices"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// ConfirmCart orders the lines exactly as the buyer sees them, each with the terms that were shown.
// A refusal keeps them in the cart. However often a token is sent, it makes one order and returns it.
func (o *Orders) ConfirmCart(ctx context.Context, actor model.Actor, key CartKey, token string, lines []Wanted) (*model.Order, error) {
	order, err := o.confirmCart(ctx, actor, key, token, lines)
	if model.AsError(err) == nil {
		return order, err
	}
	// An earlier tap may be why this one was refused: it has emptied the cart and changed the token.
	recall := place.Recall
	if key.Amends != 0 {
		recall = amend.Recall
	}
	if earlier, found, recallErr := recall(ctx, o.db, actor, cartKey(token)); found || recallErr != nil {
		return o.orderOf(ctx, actor, earlier, recallErr)
	}
	return nil, err
}

func (o *Orders) confirmCart(ctx context.Context, actor model.Actor, key CartKey, token string, lines []Wanted) (*model.Order, error) {
	if token == "" {
		return nil, model.Invalid("order.no_lines")
	}
	cart, err := o.editCart(ctx, actor, key, cartEdit{lines: lines, token: token})
	if err != nil {
		return nil, err
	}
	confirmed := confirmedCart{cart.id, token}
	lines = slices.DeleteFunc(slices.Clone(lines), func(w Wanted) bool { return w.Cases+w.Units == 0 })
	if key.Amends != 0 {
		return o.amend(ctx, actor, cartKey(token), amendment{OrderID: key.Amends, Lines: lines, cart: confirmed})
	}
	return o.Place(ctx, actor, cartKey(token), Request{Shop: key.Shop, Lines: lines, cart: confirmed})
}

func cartKey(token string) string { return "cart:" + token }

// confirmedCart is the cart that a request comes from, if any.
type confirmedCart struct {
	ID    int64
	Token string
}

// empty takes the order's lines out of the cart in the order's own commit. A line that another
// tab has added meanwhile was not ordered, so it stays.
func (c confirmedCart) empty(tx *db.Tx, order *model.Order) {
	if c.ID == 0 {
		return
	}
	tx.Queue(`UPDATE carts SET token = gen_random_uuid() WHERE id = $1`, c.ID)
	tx.Queue(`DELETE FROM cart_lines WHERE cart_id = $1 AND product_id = ANY ($2)`,
		c.ID, db.Column(order.Lines, func(l model.Line) int64 { return l.ProductID }))
}
