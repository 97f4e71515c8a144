package campaigns

import (
	"context"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/internal/deals"
	"surtido/store/model"
)

// Discounts gives the discount now in force on each product that has one, by id, for the shops of a warehouse.
func (c *Campaigns) Discounts(ctx context.Context, actor model.Actor, warehouseID int64) (map[int64]model.Rate, error) {
	if err := actor.Require(model.ReadCatalog); err != nil {
		return nil, err
	}
	rates := map[int64]model.Rate{}
	return rates, c.db.Snapshot(ctx, func(tx *db.Tx) error {
		d := deals.Read(tx)
		site, found, err := db.First[struct{ Country, Zone string }](ctx, tx, `SELECT country, time_zone FROM warehouses WHERE id = $1`, warehouseID)
		if err != nil {
			return err
		}
		if !found || actor.Role.IsStaff() && !actor.WorksIn(site.Country) {
			return model.NotFound("error.not_found")
		}
		tx.Each(func(row pgx.CollectableRow) error {
			var id int64
			var rate model.Rate
			err := row.Scan(&id, (*int32)(&rate))
			rates[id] = rate
			return err
		}, `SELECT product_id, max(rate) FROM campaign_discounts WHERE campaign_id = ANY ($1) GROUP BY 1`,
			d.Discounting(model.Buyer{ShopAccess: model.ShopAccess{Country: site.Country}, TimeZone: site.Zone}))
		return nil
	})
}
