package credit

import (
	"context"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Usage is how much of its limit a shop has used: all that it owes or has ordered, less what is in its favour.
type Usage struct {
	Limit *int64 // nil: none
	Used  int64
}

// Left is what a shop with a limit can still order.
func (u Usage) Left() int64 { return max(0, *u.Limit-u.Used) }

// Allows reports whether an order fits, in place of one that frees some credit.
// One that adds nothing always does, so a shop over its limit can still trim an order.
func (u Usage) Allows(total, freed int64) bool {
	return u.Limit == nil || total <= freed || total-freed <= u.Left()
}

// Limits is the Usage of the locked shops that have a limit, by id.
type Limits map[int64]*Usage

const selectUsage = `
	SELECT id, credit_limit, (SELECT coalesce(sum(owed), 0) FROM open_items(s.id))::bigint
	FROM shops s WHERE id = ANY ($1) AND credit_limit IS NOT NULL`

func (l Limits) scan(row pgx.CollectableRow) error {
	var id int64
	var u Usage
	err := row.Scan(&id, &u.Limit, &u.Used)
	l[id] = &u
	return err
}

// LockLimits locks shops and then reads their credit, in one statement. The next flush fills the result.
func LockLimits(tx *db.Tx, shopIDs ...int64) Limits {
	limits := Limits{}
	if Lock(tx, shopIDs...); len(shopIDs) > 0 {
		tx.Each(limits.scan, selectUsage, shopIDs)
	}
	return limits
}

// LockLimited is LockLimits for only those orders whose shop had a limit when they were priced.
func LockLimited(tx *db.Tx, orders []*model.Order) Limits {
	var limited []int64
	for _, order := range orders {
		if order.ShopLimited {
			limited = append(limited, order.ShopID)
		}
	}
	return LockLimits(tx, limited...)
}

// ReadUsage reads a shop's credit with no lock, for showing.
func ReadUsage(ctx context.Context, q db.Querier, shopID int64) (Usage, error) {
	limits := Limits{shopID: {}}
	err := db.Each(ctx, q, limits.scan, selectUsage, []int64{shopID})
	return *limits[shopID], err
}

// Check refuses an order that its shop may not place. freed is the total of the order that it replaces, if that still stands.
func (l Limits) Check(order *model.Order, freed int64) error {
	if order.ShopBlocked {
		return model.Conflict("order.shop_blocked", "Shop", order.ShopName)
	}
	u := l[order.ShopID]
	if u == nil || u.Allows(order.Total(), freed) {
		return nil
	}
	rest := Usage{u.Limit, u.Used - freed}
	return model.Conflict("credit.short", "Shop", order.ShopName, "Total", order.Money(order.Total()),
		"Limit", order.Money(*u.Limit), "Owed", order.Money(max(0, rest.Used)), "Left", order.Money(rest.Left()))
}

// Take counts an accepted order against the later ones of its set.
func (l Limits) Take(order *model.Order) {
	if u := l[order.ShopID]; u != nil {
		u.Used += order.Total()
	}
}
