// Package credit keeps each shop's account: its limit, what it owes and what it has paid.
package credit

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Credit reads and changes shops' accounts.
type Credit struct{ db *db.DB }

// New makes a Credit.
func New(d *db.DB) *Credit { return &Credit{db: d} }

// Operations lists the writes on accounts.
func Operations() []gate.Declaration {
	return []gate.Declaration{pay.Declaration, reverse.Declaration, saveBalances.Declaration}
}

// Shop is the holder of an account.
type Shop struct {
	model.ShopAccess
	Code, Name string
	TimeZone   string
	Limit      *int64 // nil: none
	TermsDays  int
	Blocked    bool
}

const selectShops = `
	SELECT s.id, coalesce(s.vendor_id, 0), w.country, s.code, s.name, w.time_zone, s.credit_limit, s.terms_days, s.blocked
	FROM shops s, LATERAL (SELECT country, time_zone FROM warehouses WHERE id = s.warehouse_id LIMIT 1) w `

// Money is an amount in the shop's currency.
func (s Shop) Money(minor int64) model.Money {
	country, _ := model.CountryByCode(s.Country)
	return model.Money{Minor: minor, Currency: country.Currency}
}

func (s Shop) subject() string { return "shop:" + s.Code }

// Lock takes shops' locks at the next flush, in the order of their ids. Whoever adds to what a shop with a limit
// owes, or changes what any shop has paid, holds its lock. It comes after orders and before stock.
func Lock(tx *db.Tx, shopIDs ...int64) {
	if len(shopIDs) > 0 && !tx.Rehearsal {
		tx.Queue(`SELECT FROM shops WHERE id = ANY ($1) ORDER BY id FOR NO KEY UPDATE`, shopIDs)
	}
}

// LockFor is Lock for the shops of these orders.
func LockFor(tx *db.Tx, orders ...*model.Order) { Lock(tx, shopsOf(orders)...) }

func shopsOf(orders []*model.Order) []int64 {
	return db.Column(orders, func(o *model.Order) int64 { return o.ShopID })
}

// lockByCode locks and reads, by key, those of the shops that the actor serves.
func lockByCode(ctx context.Context, tx *db.Tx, actor model.Actor, keys ...string) (map[string]Shop, error) {
	if !tx.Rehearsal {
		tx.Queue(`SELECT FROM shops WHERE key = ANY ($1) ORDER BY id FOR NO KEY UPDATE`, keys)
	}
	return readByCode(ctx, tx, actor, keys...)
}

func readByCode(ctx context.Context, q db.Querier, actor model.Actor, keys ...string) (map[string]Shop, error) {
	shops, err := db.All[Shop](ctx, q, selectShops+`WHERE s.key = ANY ($1)`, keys)
	served := map[string]Shop{}
	for _, shop := range shops {
		if actor.Serves(shop.ShopAccess) {
			served[model.CodeKey(shop.Code)] = shop
		}
	}
	return served, err
}

func errNoShop(code string) *model.Error {
	return model.NotFound("catalog.unknown_shop", "Code", model.Clip(code, model.MaxCodeLength))
}

// dayAt is the day of an instant in a warehouse's zone, which was checked when it was saved.
func dayAt(at time.Time, zoneName string) time.Time {
	zone, err := model.Zone(zoneName)
	if err != nil {
		zone = time.UTC
	}
	return model.LocalDay(at, zone)
}
