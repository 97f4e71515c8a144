package orders

import (
	"context"

	"github.com/jackc/pgx/v5"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/deals"
	"surtido/store/model"
)

// CartKey names one of the actor's carts: a shop's next order, or the amendment of one of its orders.
type CartKey struct {
	Shop   string
	Amends int64
}

// Cart is a draft of an order, at today's prices. It reserves nothing.
type Cart struct {
	Shop   catalog.Shop
	Amends int64
	// Token goes back with the confirmation, which then happens once however often it is sent.
	Token  string
	Lines  []CartLine
	Totals model.Totals
	Credit CartCredit
	Twins  []Twin

	Chances     model.Chances // of a prize
	Discounting bool          // some campaign gives the shop discounts

	id int64
}

// CartLine is a product in a cart. Line.Units is its total; Cases and Loose are what was typed.
type CartLine struct {
	model.Line
	Cases, Loose int64
	Offered      bool  // false if it has lost its price since it was added
	Available    int64 // when amending, with what the original order holds
}

// Cart returns the actor's cart, which is empty until something is put in it.
func (o *Orders) Cart(ctx context.Context, actor model.Actor, key CartKey) (Cart, error) {
	cart, err := o.newCart(ctx, actor, key)
	if err != nil {
		return Cart{}, err
	}
	err = o.db.Snapshot(ctx, func(tx *db.Tx) error { return cart.read(ctx, tx, actor) })
	return cart, err
}

func (o *Orders) newCart(ctx context.Context, actor model.Actor, key CartKey) (Cart, error) {
	if err := actor.Require(model.WriteOrders); err != nil {
		return Cart{}, err
	}
	shop, err := o.catalog.Shop(ctx, actor, key.Shop)
	if err != nil || key.Amends == 0 {
		return Cart{Shop: shop}, err
	}
	_, found, err := db.Value[bool](ctx, o.db, `SELECT true FROM orders WHERE id = $1 AND shop_id = $2`, key.Amends, shop.ID)
	if err == nil && !found {
		err = model.NotFound("order.not_found")
	}
	return Cart{Shop: shop, Amends: key.Amends}, err
}

func (c *Cart) read(ctx context.Context, tx *db.Tx, actor model.Actor) error {
	c.Lines = nil
	inForce := deals.Read(tx)
	c.askTwins(tx, actor.ID)
	err := db.Each(ctx, tx, func(row pgx.CollectableRow) error {
		var l CartLine
		err := row.Scan(&c.id, &c.Token, &l.ProductID, &l.SKU, &l.Name, &l.UnitsPerCase, &l.Cases, &l.Loose,
			&l.Offered, &l.Price, &l.TaxRate, &l.Available)
		l.Units = l.Cases*l.UnitsPerCase + l.Loose
		c.Lines = append(c.Lines, l)
		return err
	}, `SELECT c.id, c.token::text, p.id, p.sku, p.name, p.units_per_case, l.cases, l.units,
			f.price IS NOT NULL, coalesce(f.price, 0), coalesce(f.tax_rate, 0),
			coalesce((SELECT on_hand - reserved FROM stock WHERE (warehouse_id, product_id) = ($4, p.id)), 0) + coalesce((
				SELECT held.units FROM order_lines held JOIN orders o ON o.id = held.order_id JOIN order_states t USING (order_id)
				WHERE (held.order_id, held.product_id) = ($3, p.id) AND o.warehouse_id = $4 AND t.status <> 'cancelled'), 0)
		FROM carts c JOIN cart_lines l ON l.cart_id = c.id JOIN products p ON p.id = l.product_id
		LEFT JOIN LATERAL (SELECT price, tax_rate FROM offers WHERE (product_id, country) = (p.id, $5) LIMIT 1) f ON true
		WHERE (c.user_id, c.shop_id, c.amends_id) = ($1, $2, $3) ORDER BY l.position`,
		actor.ID, c.Shop.ID, c.Amends, c.Shop.WarehouseID, c.Shop.Country)
	if err == nil {
		err = c.readDeals(ctx, tx, inForce)
	}
	if err == nil {
		err = c.readCredit(ctx, tx)
	}
	// A cart that a change of price or case has pushed past the limits shows no total, but can still be mended.
	c.Totals, _ = model.Price(c.orderLines())
	return err
}

func (c *Cart) orderLines() []model.Line {
	return db.Column(c.Lines, func(l CartLine) model.Line { return l.Line })
}
