package credit

import (
	"cmp"
	"context"
	"slices"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Item is something open in an account: an order, with or without its invoice, or an entry.
type Item struct {
	ShopID           int64
	OrderID, EntryID int64
	Due              *time.Time // nil: on delivery
	Owed             int64
	Invoiced         bool
}

func (i Item) key() item { return item{i.OrderID, i.EntryID} }

const (
	selectItems = `SELECT shop, order_id, entry_id, due, owed, invoiced FROM unnest($1::bigint[]) shop, open_items(shop) `
	oldestFirst = ` ORDER BY shop, due, order_id, entry_id`
)

// Ages names the bands of a debt's age: days past its due date.
var Ages = [...]string{"not_due", "1_30", "31_60", "61_90", "over_90"}

// DaysLate is how many days a due date lies before today. Both are local days.
func DaysLate(due, today time.Time) int { return int(max(0, today.Unix()-due.Unix()) / (24 * 60 * 60)) }

// AgeOf gives the band of a due date, as an index of Ages.
func AgeOf(due, today time.Time) int { return min((DaysLate(due, today)+29)/30, len(Ages)-1) }

// Account is where a shop stands.
type Account struct {
	Shop  Shop
	Today time.Time
	// Items are its unpaid invoices and balances, oldest due first, less what money in its favour covers.
	Items      []Item
	Ageing     [len(Ages)]int64
	OnDelivery int64 // cash invoices whose goods are on their way
	Uninvoiced int64
	Favour     int64
}

// Debt is what it owes by a date, passed or not.
func (a Account) Debt() int64 { return a.Ageing[0] + a.Overdue() }

// Overdue is what it should have paid by now.
func (a Account) Overdue() (sum int64) {
	for _, amount := range a.Ageing[1:] {
		sum += amount
	}
	return sum
}

// Balance is the sum of its statement's lines: negative if in its favour.
func (a Account) Balance() int64 { return a.Debt() + a.OnDelivery - a.Favour }

// Usage is what counts against its limit.
func (a Account) Usage() Usage { return Usage{a.Shop.Limit, a.Balance() + a.Uninvoiced} }

// Refundable is the money in its favour that none of its orders needs.
func (a Account) Refundable() int64 { return max(0, -a.Usage().Used) }

func readAccount(ctx context.Context, q db.Querier, shop Shop) (Account, error) {
	a := Account{Shop: shop, Today: dayAt(time.Now(), shop.TimeZone)}
	items, err := db.All[Item](ctx, q, selectItems+oldestFirst, []int64{shop.ShopID})
	for _, i := range items {
		if !i.Invoiced {
			a.Uninvoiced += i.Owed
		}
	}
	items = slices.DeleteFunc(items, func(i Item) bool { return !i.Invoiced })
	match(items, nil) // Invoicing takes no shop's lock, so it leaves this to the next settlement.
	for _, i := range items {
		switch {
		case i.Owed <= 0:
			a.Favour -= i.Owed
			continue
		case i.Due == nil:
			a.OnDelivery += i.Owed
		default:
			a.Ageing[AgeOf(*i.Due, a.Today)] += i.Owed
		}
		a.Items = append(a.Items, i)
	}
	return a, err
}

// Shop finds a shop whose account is the actor's to read.
func (c *Credit) Shop(ctx context.Context, actor model.Actor, code string) (Shop, error) {
	if err := actor.Require(model.ReadCredit); err != nil {
		return Shop{}, err
	}
	shops, err := readByCode(ctx, c.db, actor, model.CodeKey(code))
	shop, found := shops[model.CodeKey(code)]
	if err != nil || !found {
		return Shop{}, cmp.Or[error](err, errNoShop(code))
	}
	return shop, nil
}
