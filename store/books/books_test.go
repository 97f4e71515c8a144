// Package books_test plays random trade in every currency against the store, and against a model of its own.
//
//	go test ./store/books -rapid.checks=100 -rapid.seed=0
package books_test

import (
	"context"
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"surtido/internal/testenv"
	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/storetest"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.checks": "2", "rapid.steps": "40", "rapid.seed": "2027", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	testenv.Main(m)
}

// A run that never comes to one of these proves less than it seems to.
var outcomes = []string{
	"order", "repeat", "amendment", "short of credit", "short of stock", "cancelled before its invoice", "cancelled after its invoice",
	"discount", "prize", "prize settled", "collection", "collection undone", "partial return", "all returned",
	"payment", "payment reversed", "refund", "balance",
}

func TestAnyTradeKeepsTheBooksBalanced(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	rapid.Check(t, func(r *rapid.T) {
		c := storetest.Open(attempt{t, r})
		var all []*trade
		for _, country := range model.Countries {
			trading := open(r, c, country, seen)
			r.Repeat(trading.moves())
			trading.drain()
			all = append(all, trading)
		}
		c.Verify()
		rebuilt, err := c.Integrity.Rebuild(r.Context())
		c.Must(err)
		for _, each := range rebuilt {
			if each.Mended != 0 {
				r.Fatalf("rebuild changed something: %+v", each)
			}
		}
		for _, trading := range all {
			trading.checkTotals()
			trading.checkHistory()
		}
	})
	t.Log(seen)
	for _, outcome := range outcomes {
		if seen[outcome] == 0 {
			t.Errorf("no run came to %q", outcome)
		}
	}
}

// attempt gives each of rapid's runs a database of its own, and its failures to rapid.
type attempt struct {
	testing.TB
	r *rapid.T
}

func (a attempt) Cleanup(f func())                  { a.r.Cleanup(f) }
func (a attempt) Context() context.Context          { return a.r.Context() }
func (a attempt) Fatal(args ...any)                 { a.r.Fatal(args...) }
func (a attempt) Errorf(format string, args ...any) { a.r.Fatalf(format, args...) }

// trade is one country's business, in the store and in the model.
type trade struct {
	*market
	r       *rapid.T
	c       *storetest.Company
	manager model.Actor
	keys    int
	seen    map[string]int
}

func open(r *rapid.T, c *storetest.Company, country model.Country, seen map[string]int) *trade {
	t := &trade{market: &market{country: country.Code, currency: country.Currency}, r: r, c: c, manager: c.As("manager"), seen: seen}
	code := catalog.Set(t.country)
	t.saved(c.Catalog.SaveWarehouses(r.Context(), t.batch(), []catalog.WarehouseChange{{Code: t.country, Name: code, Country: code}}))
	for i, days := range []int64{0, 30} {
		s := &shop{code: t.country + strconv.Itoa(i), cash: days == 0, balances: map[string]int64{}}
		t.saved(c.Catalog.SaveShops(r.Context(), t.batch(), []catalog.ShopChange{{Code: s.code, Name: code, Warehouse: code, TermsDays: catalog.Set(days)}}))
		s.id, t.shops = c.Number(`SELECT id FROM shops WHERE code = $1`, s.code), append(t.shops, s)
		t.setLimit(s)
	}

	campaign := storetest.Campaign(nil)
	campaign.Country = t.country
	for i, sku := range skus {
		c.SetStock(t.country, sku, openingStock)
		t.setPrice(i)
		if t.terms[i].discount = pick[int64](t, "discount", 400, 0, 3333, 1250, 5000, 9999); t.terms[i].discount > 0 {
			campaign.Discounts = append(campaign.Discounts, storetest.Off(model.Rate(t.terms[i].discount), sku)...)
		}
	}
	for _, minNet := range []int64{6000, 1500} {
		f := &offer{minNet, t.number("prize units", 1, 8), t.number("prizes", 1, 2)}
		t.offers, campaign.Offers = append(t.offers, f), append(campaign.Offers, storetest.Prizes(f.quantity, f.units, skus[2], minNet))
	}
	t.campaignID = c.Launch(campaign).ID
	return t
}

func (t *trade) batch() catalog.Batch { return catalog.Batch{Actor: t.manager} }

func (t *trade) key() string {
	t.keys++
	return t.country + strconv.Itoa(t.keys)
}

func (t *trade) saved(outcomes []catalog.Outcome, err error) {
	if t.c.Must(err); outcomes[0].Err != nil {
		t.r.Fatal(outcomes[0].Err)
	}
}

func (t *trade) number(name string, lowest, highest int64) int64 {
	return rapid.Int64Range(lowest, highest).Draw(t.r, name)
}

// pick skips the move if there is nothing to pick.
func pick[T any](t *trade, name string, from ...T) T {
	if len(from) == 0 {
		t.r.Skip()
	}
	return from[t.number(name, 0, int64(len(from)-1))]
}

func (t *trade) anOrder(fits func(*order) bool) *order {
	var fitting []*order
	for _, o := range t.orders {
		if fits(o) {
			fitting = append(fitting, o)
		}
	}
	return pick(t, "order", fitting...)
}
