package orders

import (
	"context"

	"github.com/jackc/pgx/v5"

	"surtido/store/credit"
	"surtido/store/internal/db"
)

// CartCredit is how a cart stands against its shop's limit.
type CartCredit struct {
	credit.Usage
	freed int64 // the total of the order that it amends
}

// Available is the most that the cart's total can be, in a shop with a limit.
func (c CartCredit) Available() int64 { return c.Left() + c.freed }

func (c *Cart) readCredit(ctx context.Context, tx *db.Tx) (err error) {
	if c.Shop.CreditLimit == nil {
		return nil
	}
	tx.Each(func(row pgx.CollectableRow) error { return row.Scan(&c.Credit.freed) }, `
		SELECT net + tax FROM orders o JOIN order_states t ON t.order_id = o.id WHERE o.id = $1 AND t.status <> 'cancelled'`, c.Amends)
	c.Credit.Usage, err = credit.ReadUsage(ctx, tx, c.Shop.ID)
	return err
}
