package credit

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Debt is what a shop owes, and the part of it that is past its due date.
type Debt struct{ Owed, Overdue int64 }

// Debts gives, by id, the debt of those shops that the actor serves and that owe something.
func (c *Credit) Debts(ctx context.Context, actor model.Actor, shopIDs ...int64) (map[int64]Debt, error) {
	if err := actor.Require(model.ReadCredit); err != nil {
		return nil, err
	}
	var where db.Where
	where.And("s.id = ANY (?)", shopIDs)
	where.ShopsOf(actor)
	debts, now := map[int64]Debt{}, time.Now()
	return debts, db.Each(ctx, c.db, func(row pgx.CollectableRow) error {
		var id, amount int64
		var zone string
		var due time.Time
		err := row.Scan(&id, &zone, &due, &amount)
		debt := debts[id]
		if debt.Owed += amount; due.Before(dayAt(now, zone)) {
			debt.Overdue += amount
		}
		debts[id] = debt
		return err
	}, `SELECT s.id, w.time_zone, d.due, d.amount FROM shops s JOIN warehouses w ON w.id = s.warehouse_id,
		LATERAL (SELECT due, sum(amount)::bigint AS amount FROM open_debts WHERE shop_id = s.id GROUP BY due) d
		WHERE `+where.SQL(), where.Args...)
}
