// Package deals reads what the campaigns in force offer to shops. It takes no lock.
package deals

import (
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Deals is the campaigns as they were at one moment.
type Deals struct {
	now       time.Time
	near      []campaign
	discounts map[int64]map[int64]model.Rate // by campaign, then product
	chances   map[int64]model.Chances        // by shop
}

type campaign struct {
	ID      int64
	Country string
	model.Window
	HasDiscounts, HasPrizes bool
}

// No zone is a day from UTC. The exact test is made in Go, with the zone rules that date the invoices.
const selectNear = `
	SELECT id, country, starts_at, ends_at, (SELECT true FROM campaign_discounts WHERE campaign_id = c.id LIMIT 1) IS NOT NULL,
		(SELECT true FROM prize_offers WHERE campaign_id = c.id LIMIT 1) IS NOT NULL
	FROM campaigns c WHERE ended_at IS NULL AND ends_at > $1::timestamp - interval '1 day' AND starts_at < $1::timestamp + interval '1 day'`

// Read queues the only read that is needed while no campaign is in force.
func Read(tx *db.Tx) *Deals {
	d := &Deals{now: time.Now().UTC()}
	db.Collect(tx, &d.near, selectNear, d.now)
	return d
}

// Discounting is Deals.Discounting for a caller outside a transaction.
func Discounting(ctx context.Context, q db.Querier, b model.Buyer) (_ []int64, err error) {
	d := &Deals{now: time.Now().UTC()}
	d.near, err = db.All[campaign](ctx, q, selectNear, d.now)
	return d.Discounting(b), err
}

func (d *Deals) inForce(b model.Buyer, keep func(campaign) bool) (ids []int64) {
	for _, c := range d.near {
		if c.Country != b.Country || !keep(c) {
			continue
		}
		// A warehouse's zone was checked when it was saved.
		if zone, err := model.Zone(b.TimeZone); err == nil && c.Holds(model.LocalClock(d.now, zone)) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// Discounting lists the campaigns that give the buyer discounts.
func (d *Deals) Discounting(b model.Buyer) []int64 {
	return d.inForce(b, func(c campaign) bool { return c.HasDiscounts })
}

// AskDiscounts queues the reading of the discounts on the products with these keys, if any campaign gives the buyers one.
func (d *Deals) AskDiscounts(tx *db.Tx, productKeys []string, buyers ...model.Buyer) {
	var ids []int64
	for _, b := range buyers {
		ids = append(ids, d.Discounting(b)...)
	}
	if ids == nil {
		return
	}
	d.discounts = map[int64]map[int64]model.Rate{}
	tx.Each(func(row pgx.CollectableRow) error {
		var id, product int64
		var rate model.Rate
		err := row.Scan(&id, &product, (*int32)(&rate))
		if d.discounts[id] == nil {
			d.discounts[id] = map[int64]model.Rate{}
		}
		d.discounts[id][product] = rate
		return err
	}, `SELECT d.* FROM unnest($1::bigint[]) c (id), unnest($2::text[]) asked (key), LATERAL (
			SELECT campaign_id, product_id, rate FROM campaign_discounts
			WHERE campaign_id = c.id AND product_id = (SELECT id FROM products WHERE key = asked.key) LIMIT 1) d`, distinct(ids), distinct(productKeys))
}

func distinct[T int64 | string](all []T) []T {
	return slices.Compact(slices.Sorted(slices.Values(all)))
}

// Discount is the best that any one campaign takes off a product that was asked about. They never add up.
func (d *Deals) Discount(b model.Buyer, productID int64) (best model.Rate) {
	for _, id := range d.Discounting(b) {
		best = max(best, d.discounts[id][productID])
	}
	return best
}

// AskChances queues the reading of the prizes on offer to the buyers, if there are any.
// They stand as they would once the order being amended, if any, had given up its goods and its prizes.
func (d *Deals) AskChances(tx *db.Tx, amends int64, buyers ...model.Buyer) {
	var shops, warehouses, campaigns []int64
	for _, b := range buyers {
		for _, id := range d.inForce(b, func(c campaign) bool { return c.HasPrizes }) {
			shops, warehouses, campaigns = append(shops, b.ShopID), append(warehouses, b.WarehouseID), append(campaigns, id)
		}
	}
	if shops == nil {
		return
	}
	d.chances = map[int64]model.Chances{}
	tx.Each(func(row pgx.CollectableRow) error {
		found, err := pgx.RowToStructByPos[struct {
			ShopID int64
			model.Chance
		}](row)
		d.chances[found.ShopID] = append(d.chances[found.ShopID], found.Chance)
		return err
	}, `WITH own AS (SELECT * FROM prizes JOIN prize_states USING (order_id, campaign_id) WHERE order_id = $4 AND state = 'won')
		SELECT a.shop, a.campaign, (SELECT name FROM campaigns WHERE id = a.campaign), f.id, f.min_net, f.product_id, f.sku, f.name, f.units, CASE
			WHEN (SELECT order_id <> $4 OR state <> 'won' FROM prize_states
				WHERE campaign_id = a.campaign AND shop_id = a.shop AND state IN ('won', 'handed_over')) THEN 'already_won'
			WHEN f.awarded - (SELECT count(*) FROM own WHERE offer_id = f.id) >= f.quantity THEN 'none_left'
			WHEN f.units > coalesce((SELECT on_hand - reserved FROM stock WHERE warehouse_id = a.warehouse AND product_id = f.product_id), 0)
				+ coalesce((SELECT units FROM order_lines WHERE order_id = $4 AND product_id = f.product_id), 0)
				+ coalesce((SELECT sum(units) FROM own WHERE product_id = f.product_id), 0) THEN 'no_stock'
			ELSE '' END
		FROM (SELECT DISTINCT * FROM unnest($1::bigint[], $2::bigint[], $3::bigint[])) a (shop, warehouse, campaign), LATERAL (
			SELECT f.*, p.sku, p.name FROM prize_offers f, LATERAL (SELECT sku, name FROM products WHERE id = f.product_id LIMIT 1) p
			WHERE campaign_id = a.campaign OFFSET 0) f
		ORDER BY a.campaign, f.min_net DESC, f.id`, shops, warehouses, campaigns, amends)
}

// Chances lists the prizes on offer to a buyer that was asked about.
func (d *Deals) Chances(b model.Buyer) model.Chances { return d.chances[b.ShopID] }
