package orders

import (
	"context"
	"slices"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// SetCartLines sets the quantities of these products, removes those set to nothing, and keeps the others.
func (o *Orders) SetCartLines(ctx context.Context, actor model.Actor, key CartKey, lines ...Wanted) (Cart, error) {
	return o.editCart(ctx, actor, key, cartEdit{lines: lines})
}

// ClearCart empties a cart.
func (o *Orders) ClearCart(ctx context.Context, actor model.Actor, key CartKey) (Cart, error) {
	return o.editCart(ctx, actor, key, cartEdit{replace: true})
}

// CartFromOrder copies an order's quantities: into the shop's cart to repeat it, or into a cart of its own to amend it.
func (o *Orders) CartFromOrder(ctx context.Context, actor model.Actor, orderID int64, amending bool) (Cart, error) {
	order, err := o.Get(ctx, actor, orderID)
	if err != nil {
		return Cart{}, err
	}
	key := CartKey{Shop: order.ShopCode}
	if amending {
		if err := checkChangeable(order); err != nil {
			return Cart{}, err
		}
		key.Amends = order.ID
	}
	lines := db.Column(order.Lines, func(l model.Line) Wanted { return Wanted{SKU: l.SKU, Units: l.Units} })
	return o.editCart(ctx, actor, key, cartEdit{lines: lines, replace: amending, repack: true})
}

type cartEdit struct {
	lines   []Wanted
	replace bool   // empty the cart first
	repack  bool   // turn units into today's cases
	token   string // if set, edit only a cart that hasn't been confirmed since it had this token
}

func (o *Orders) editCart(ctx context.Context, actor model.Actor, key CartKey, edit cartEdit) (Cart, error) {
	cart, err := o.newCart(ctx, actor, key)
	if err != nil {
		return Cart{}, err
	}
	if len(edit.lines) > model.MaxLines {
		return Cart{}, model.Invalid("order.too_many_lines", "Max", model.MaxLines)
	}
	err = o.db.Transact(ctx, func(tx *db.Tx) error {
		// The update that changes nothing is there to lock the row and return it.
		locked, _, err := db.First[confirmedCart](ctx, tx, `
			INSERT INTO carts (user_id, shop_id, amends_id) VALUES ($1, $2, $3)
			ON CONFLICT (user_id, shop_id, amends_id) DO UPDATE SET token = carts.token RETURNING id, token::text`,
			actor.ID, cart.Shop.ID, cart.Amends)
		if err != nil {
			return err
		}
		if cart.id, cart.Token = locked.ID, locked.Token; edit.token != "" && edit.token != cart.Token {
			return model.Conflict("cart.changed")
		}
		if err := edit.apply(ctx, tx, cart.id); err != nil {
			return err
		}
		if err := cart.read(ctx, tx, actor); err != nil {
			return err
		}
		return edit.checkLimits(cart)
	})
	return cart, err
}

func (e cartEdit) apply(ctx context.Context, tx *db.Tx, cartID int64) error {
	type product struct{ ID, UnitsPerCase int64 }
	products, err := db.All[product](ctx, tx, `
		SELECT coalesce(p.id, 0), coalesce(p.units_per_case, 1)
		FROM unnest($1::text[]) WITH ORDINALITY asked (key, position) LEFT JOIN products p USING (key) ORDER BY position`,
		db.Column(e.lines, func(w Wanted) string { return model.CodeKey(w.SKU) }))
	if err != nil {
		return err
	}
	var ids, cases, units []int64
	var details []*model.Error
	positions := map[int64]int{}
	for i, line := range e.lines {
		p := products[i]
		if e.repack {
			line.Cases, line.Units = model.Line{Units: line.Units, Quote: model.Quote{UnitsPerCase: p.UnitsPerCase}}.InCases()
		}
		if p.ID == 0 {
			details = append(details, lineError(model.Invalid("order.not_offered"), line.SKU))
		} else if detail := line.checkQuantity(); detail != nil {
			details = append(details, detail)
		} else if line.Cases*p.UnitsPerCase+line.Units > model.MaxLineUnits {
			details = append(details, lineError(model.Invalid("order.bad_quantity", "Max", model.MaxLineUnits), line.SKU))
		} else if at, seen := positions[p.ID]; seen {
			cases[at], units[at] = line.Cases, line.Units
		} else {
			positions[p.ID] = len(ids)
			ids, cases, units = append(ids, p.ID), append(cases, line.Cases), append(units, line.Units)
		}
	}
	tx.Queue(`DELETE FROM cart_lines WHERE cart_id = $1 AND $2`, cartID, e.replace)
	tx.Queue(`
		INSERT INTO cart_lines (cart_id, product_id, cases, units) SELECT $1, * FROM unnest($2::bigint[], $3::bigint[], $4::bigint[])
		ON CONFLICT (cart_id, product_id) DO UPDATE SET cases = excluded.cases, units = excluded.units`, cartID, ids, cases, units)
	tx.Queue(`DELETE FROM cart_lines WHERE cart_id = $1 AND cases + units = 0`, cartID)
	return refuseLines(model.Invalid("order.bad_lines"), details)
}

// checkLimits always lets lines be removed, so that a cart past a limit can be brought back.
func (e cartEdit) checkLimits(cart Cart) error {
	if !slices.ContainsFunc(e.lines, func(w Wanted) bool { return w.Cases+w.Units > 0 }) {
		return nil
	}
	if len(cart.Lines) > model.MaxLines {
		return model.Invalid("order.too_many_lines", "Max", model.MaxLines)
	}
	_, err := model.Price(cart.orderLines())
	return err
}
