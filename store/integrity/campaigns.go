package integrity

import (
	"context"

	"surtido/store/internal/db"
)

// truePrizeStates is prize_states as history tells it.
const truePrizeStates = `
	SELECT DISTINCT ON (z.order_id, z.campaign_id) z.order_id, z.campaign_id, o.shop_id, substr(e.kind, length('prize_') + 1) AS state
	FROM prizes z JOIN orders o ON o.id = z.order_id
	JOIN order_events e ON e.order_id = z.order_id AND starts_with(e.kind, 'prize_') AND (e.detail ->> 'campaign')::bigint = z.campaign_id
	ORDER BY z.order_id, z.campaign_id, e.id DESC`

const (
	trueAwards = `
		SELECT offer_id AS id, min(campaign_id) AS campaign_id, count(*) AS n FROM prizes JOIN (` + truePrizeStates + `) h USING (order_id, campaign_id)
		WHERE state IN ('won', 'handed_over') GROUP BY 1`
	stalePrizes = `
		FROM prizes FULL JOIN prize_states s USING (order_id, campaign_id) LEFT JOIN (` + truePrizeStates + `) h USING (order_id, campaign_id)
		WHERE h.state IS NULL OR (s.shop_id, s.state) IS DISTINCT FROM (h.shop_id, h.state)`
	staleOffers = ` FROM prize_offers f FULL JOIN (` + trueAwards + `) a USING (id) WHERE f.awarded IS DISTINCT FROM coalesce(a.n, 0)`
)

var campaignChecks = []check{
	query("each prize's state follows from its events", `SELECT 'order ' || order_id`+stalePrizes),
	query("each offer counts its winners, and has no more than its prizes", `SELECT 'prize offer ' || id`+staleOffers+` OR a.n > f.quantity`),
	query("no shop has two prizes of one campaign", `
		SELECT format('shop %s in campaign %s', shop_id, campaign_id) FROM (`+truePrizeStates+`) h
		WHERE state IN ('won', 'handed_over') GROUP BY shop_id, campaign_id HAVING count(*) > 1`),
	query("each prize was earned, and one that waits still is", `
		SELECT 'order ' || order_id FROM prizes z JOIN prize_states s USING (order_id, campaign_id) JOIN order_states t USING (order_id)
		JOIN orders o ON o.id = order_id
		LEFT JOIN (SELECT order_id, sum(net) AS net FROM documents WHERE kind = 'credit_note' GROUP BY 1) credited USING (order_id)
		WHERE o.net < z.min_net OR s.state = 'won' AND (t.status = 'cancelled' OR o.net - credited.net < z.min_net)`),
	query("each prize holds exactly its goods: reserved, then given, and nothing once returned or freed", `
		SELECT DISTINCT 'order ' || id FROM (
			SELECT o.id::text, o.warehouse_id, product_id, units * (state = 'handed_over')::int AS on_hand, -units * (state = 'won')::int AS reserved
			FROM prizes JOIN prize_states USING (order_id, campaign_id) JOIN orders o ON o.id = order_id
			UNION ALL
			SELECT ltrim(note, 'P-0'), warehouse_id, product_id, on_hand, reserved FROM stock_movements WHERE starts_with(kind, 'prize_')
		) owed GROUP BY id, warehouse_id, product_id HAVING sum(on_hand) <> 0 OR sum(reserved) <> 0`),
}

// rebuildPrizes finds the campaigns whose prizes look wrong with no lock, and mends each under its own.
func (i *Integrity) rebuildPrizes(ctx context.Context) (Rebuilt, error) {
	result := Rebuilt{Projection: "prizes"}
	suspects, err := db.Values[int64](ctx, i.db, `SELECT campaign_id`+stalePrizes+` UNION SELECT coalesce(f.campaign_id, a.campaign_id)`+staleOffers)
	if err != nil {
		return result, err
	}
	for _, id := range suspects {
		if err := i.db.TransactBulk(ctx, func(tx *db.Tx) error {
			var wrong []int64
			tx.Queue(`SELECT FROM campaigns WHERE id = $1 FOR NO KEY UPDATE`, id)
			db.CollectValues(tx, &wrong, `SELECT order_id FROM (SELECT order_id, campaign_id`+stalePrizes+`) stale WHERE campaign_id = $1`, id)
			if err := tx.Flush(ctx); err != nil {
				return err
			}
			tx.Queue(`DELETE FROM prize_states WHERE campaign_id = $1 AND order_id = ANY ($2)`, id, wrong)
			tx.Queue(`INSERT INTO prize_states SELECT * FROM (`+truePrizeStates+`) h WHERE campaign_id = $1 AND order_id = ANY ($2)`, id, wrong)
			recounted, err := db.Exec(ctx, tx, `
				UPDATE prize_offers o SET awarded = stale.n FROM (SELECT id, coalesce(a.n, 0) AS n`+staleOffers+`) stale
				WHERE o.id = stale.id AND o.campaign_id = $1`, id)
			result.Mended += int64(len(wrong)) + recounted
			return err
		}); err != nil {
			return result, err
		}
	}
	return result, nil
}
