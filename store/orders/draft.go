package orders

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/store/campaigns"
	"surtido/store/internal/db"
	"surtido/store/internal/deals"
	"surtido/store/model"
	"surtido/store/stock"
)

// Request is an order as someone asks for it.
type Request struct {
	Shop      string
	Lines     []Wanted
	Reference string `json:",omitempty"`

	cart confirmedCart
}

// A draft is a Request on its way to being an order. Each step skips the drafts already refused.
type draft struct {
	Request
	actor     model.Actor
	journalID int64
	amends    int64

	order *model.Order
	err   error
}

type offerKey struct{ country, product string }

// prepare reads the shops and prices of a set of drafts in one round trip, and gives each its order or its refusal.
func prepare(ctx context.Context, tx *db.Tx, drafts []*draft) error {
	var shopKeys, productKeys []string
	for _, d := range drafts {
		for _, line := range d.Lines {
			shopKeys, productKeys = append(shopKeys, d.Shop), append(productKeys, line.SKU)
		}
	}
	shops := db.Column(drafts, func(d *draft) string { return d.Shop })
	holdShops(tx, shops...)
	buyers, offers := map[string]model.Buyer{}, map[offerKey]model.Line{}
	tx.Each(func(row pgx.CollectableRow) error {
		var key string
		var b model.Buyer
		err := row.Scan(&key, &b.ShopID, &b.VendorID, &b.Country, &b.ShopCode, &b.ShopName, &b.ShopBlocked, &b.ShopLimited, &b.TermsDays,
			&b.WarehouseID, &b.WarehouseCode, &b.TimeZone)
		buyers[key] = b
		return err
	}, `SELECT s.key, s.id, coalesce(s.vendor_id, 0), w.country, s.code, s.name, s.blocked, s.credit_limit IS NOT NULL, s.terms_days, w.id, w.code, w.time_zone
		FROM shops s JOIN warehouses w ON w.id = s.warehouse_id WHERE s.key = ANY ($1)`, shops)
	ids, inForce := newIDs(tx, len(drafts)), deals.Read(tx)
	if err := tx.Flush(ctx); err != nil {
		return err
	}

	askDeals(tx, inForce, drafts, buyers, productKeys)
	countries := db.Column(shopKeys, func(key string) string { return buyers[key].Country })
	if err := db.Each(ctx, tx, func(row pgx.CollectableRow) error {
		var key offerKey
		var l model.Line
		err := row.Scan(&key.country, &key.product, &l.ProductID, &l.SKU, &l.Name, &l.Price, (*int32)(&l.TaxRate), &l.UnitsPerCase)
		offers[key] = l
		return err
	}, `SELECT o.* FROM unnest($1::text[], $2::text[]) asked (country, key), LATERAL (
			SELECT country, key, product_id, sku, name, price, tax_rate, units_per_case FROM offers
			WHERE (country, key) = (asked.country, asked.key) LIMIT 1) o`, countries, productKeys); err != nil {
		return err
	}
	for i, d := range drafts {
		d.order, d.err = d.build((*ids)[i], buyers, offers, inForce)
	}
	return nil
}

// holdShops comes before shops are read for an order. An edit of one, such as its first limit, then either sees the order or is seen by it.
func holdShops(tx *db.Tx, keys ...string) {
	if !tx.Rehearsal {
		tx.ShareNames(db.LockShop, append([]string{db.EveryShop}, keys...))
	}
}

// newIDs queues the drawing of order ids. A rehearsal draws none, and gets zeros.
func newIDs(tx *db.Tx, n int) *[]int64 {
	if tx.Rehearsal {
		return new(make([]int64, n))
	}
	ids := new([]int64)
	db.CollectValues(tx, ids, `SELECT nextval('orders_id_seq') FROM generate_series(1, $1)`, n)
	return ids
}

func (d *draft) build(id int64, buyers map[string]model.Buyer, offers map[offerKey]model.Line, inForce *deals.Deals) (*model.Order, error) {
	buyer, found := buyers[d.Shop]
	if !found || !d.actor.Serves(buyer.ShopAccess) {
		return nil, model.Invalid("catalog.unknown_shop", "Code", model.Clip(d.Shop, model.MaxCodeLength))
	}
	country, _ := model.CountryByCode(buyer.Country)
	lines, err := quote(d.Lines, country.Currency, func(key string) (model.Line, bool) {
		line, offered := offers[offerKey{buyer.Country, key}]
		line.Discount = inForce.Discount(buyer, line.ProductID)
		return line, offered
	})
	if err != nil {
		return nil, err
	}
	totals, err := model.Price(lines)
	if err != nil {
		return nil, err
	}
	if buyer.ShopBlocked {
		return nil, model.Conflict("order.shop_blocked", "Shop", buyer.ShopName)
	}
	return &model.Order{
		ID: id, Buyer: buyer, SellerID: buyer.VendorID, PlacedByID: d.actor.ID, PlacedByName: d.actor.Name,
		PlacedAt: time.Now().Truncate(time.Microsecond), JournalID: d.journalID, SessionID: d.actor.SessionID,
		Reference: d.Reference, Currency: country.Currency, Net: totals.Net, Tax: totals.Tax, Lines: lines,
		Chances: inForce.Chances(buyer).Within(totals.Net),
	}, nil
}

// lockStock locks the campaigns of the orders' prizes and then, in one pass, the stock of those and of every line.
func lockStock(ctx context.Context, tx *db.Tx, orders ...*model.Order) (stock.Levels, *campaigns.Decider, error) {
	prizes := campaigns.Lock(tx, orders...)
	items := map[stock.Item]bool{}
	for _, movement := range stock.ForOrders(stock.Reserved, orders...) {
		items[movement.Item] = true
	}
	levels := stock.Lock(tx, slices.AppendSeq(prizes.Items, maps.Keys(items)))
	return levels, prizes, tx.Flush(ctx)
}

// reserve takes all of the order's lines from levels, or none and names each short line.
func reserve(levels stock.Levels, order *model.Order) error {
	var short []*model.Error
	var lines []model.Line
	movements := stock.ForOrders(stock.Reserved, order)
	for i, line := range order.Lines {
		if available := levels[movements[i].Item].Available(); available < line.Units {
			lines = append(lines, line)
			short = append(short, lineError(
				model.Conflict("order.line_short", "Name", line.Name, "Wanted", line.Units, "Available", available), line.SKU))
		}
	}
	if len(short) > 0 {
		return shortage{refuseLines(model.Conflict("order.short"), short), order, lines}
	}
	levels.Apply(movements...)
	return nil
}
