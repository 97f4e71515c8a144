package campaigns

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

const headerColumns = `c.id, c.name, c.country, c.starts_at, c.ends_at, c.ended_at, c.version,
	ARRAY(SELECT DISTINCT time_zone FROM warehouses WHERE country = c.country)`

// Get reads a campaign of a country that the actor works in.
func (c *Campaigns) Get(ctx context.Context, actor model.Actor, id int64) (campaign Campaign, err error) {
	if err := actor.Require(model.BrowseCatalog); err != nil {
		return Campaign{}, err
	}
	err = c.db.Snapshot(ctx, func(tx *db.Tx) error {
		campaign, err = read(ctx, tx, actor, id)
		return err
	})
	return campaign, err
}

func lock(ctx context.Context, tx *db.Tx, actor model.Actor, id int64) (Campaign, error) {
	queueLock(tx, id)
	return read(ctx, tx, actor, id)
}

func read(ctx context.Context, tx *db.Tx, actor model.Actor, id int64) (c Campaign, _ error) {
	db.Collect(tx, &c.Discounts, `
		SELECT p.id, p.sku, p.name, d.rate FROM campaign_discounts d JOIN products p ON p.id = d.product_id
		WHERE d.campaign_id = $1 ORDER BY d.rate DESC, p.search, p.id`, id)
	db.Collect(tx, &c.Offers, `
		SELECT f.id, f.min_net, p.id, p.sku, p.name, f.units, f.quantity, f.awarded FROM prize_offers f JOIN products p ON p.id = f.product_id
		WHERE f.campaign_id = $1 ORDER BY f.min_net, f.id`, id)
	header, found, err := db.First[Header](ctx, tx, `SELECT `+headerColumns+` FROM campaigns c WHERE id = $1`, id)
	if err == nil && (!found || !actor.WorksIn(header.Country)) {
		return Campaign{}, model.NotFound("campaign.not_found")
	}
	c.Header = header
	return c, err
}

// Summary is a campaign in a list.
type Summary struct {
	Header
	Products        int64 // with a discount
	Prizes, Awarded int64
}

// List gives the campaigns of the actor's countries whose id is below before, newest first. Zero is before the first page, and after the last.
func (c *Campaigns) List(ctx context.Context, actor model.Actor, before int64) (page []Summary, next int64, err error) {
	if err := actor.Require(model.BrowseCatalog); err != nil {
		return nil, 0, err
	}
	var where db.Where
	if actor.Country != "" {
		where.And("c.country = ?", actor.Country)
	}
	if before > 0 {
		where.And("c.id < ?", before)
	}
	sql := `SELECT ` + headerColumns + `, (SELECT count(*) FROM campaign_discounts WHERE campaign_id = c.id), f.*
		FROM campaigns c, LATERAL (
			SELECT coalesce(sum(quantity), 0)::bigint, coalesce(sum(awarded), 0)::bigint FROM prize_offers WHERE campaign_id = c.id) f
		WHERE ` + where.SQL() + ` ORDER BY c.id DESC LIMIT ` + where.Arg(pageSize+1)
	if page, err = db.All[Summary](ctx, c.db, sql, where.Args...); len(page) > pageSize {
		page, next = page[:pageSize], page[pageSize-1].ID
	}
	return page, next, err
}
