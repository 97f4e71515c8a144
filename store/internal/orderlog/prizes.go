package orderlog

import (
	"context"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// PrizeColumns is a model.Prize, from prizes z and prize_states zs.
const PrizeColumns = `z.campaign_id, z.campaign, z.offer_id, z.min_net, z.product_id, z.sku, z.name, z.units, zs.state`

// readPrizes asks only about orders whose events tell of a prize, so the others never pay for it.
func readPrizes(ctx context.Context, tx *db.Tx, orders []*model.Order) error {
	var ids []int64
	byID := map[int64]*model.Order{}
	for _, o := range orders {
		if o.Count(model.PrizeWon.Event(), "") > 0 {
			ids, byID[o.ID] = append(ids, o.ID), o
		}
	}
	if ids == nil {
		return nil
	}
	return db.Each(ctx, tx, func(row pgx.CollectableRow) error {
		won, err := pgx.RowToStructByPos[struct {
			OrderID int64
			model.Prize
		}](row)
		if err == nil {
			byID[won.OrderID].Prizes = append(byID[won.OrderID].Prizes, won.Prize)
		}
		return err
	}, `SELECT z.order_id, `+PrizeColumns+` FROM prizes z JOIN prize_states zs USING (order_id, campaign_id)
		WHERE z.order_id = ANY ($1) AND zs.order_id = ANY ($1) ORDER BY z.campaign_id`, ids)
}
