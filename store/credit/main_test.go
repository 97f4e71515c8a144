package credit_test

import (
	"crypto/rand"
	"fmt"
	"sync"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/catalog"
	"surtido/store/credit"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/shipping"
	"surtido/store/storetest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// company sells A at 100 a unit with tax, 80 and 25%, to T1 for cash and to T3 on 30 days' terms.
type company struct {
	*storetest.Company
	t      *testing.T
	vendor model.Actor
}

func open(t *testing.T) company {
	t.Helper()
	t.Parallel()
	return prepare(t, storetest.Open(t))
}

func prepare(t *testing.T, c *storetest.Company) company {
	t.Helper()
	c.Exec(`UPDATE prices SET price = 80, tax_rate = 2500`)
	c.SetStock("LIM", "A", 100_000)
	c.SetStock("BOG", "A", 100_000)
	return company{c, t, c.As("vendor")}
}

func worth(total int64) []orders.Wanted { return []orders.Wanted{storetest.Units("A", total/100)} }

func (c company) limit(shop string, limit int64) {
	c.Exec(`UPDATE shops SET credit_limit = $2 WHERE code = $1`, shop, limit)
}

func (c company) order(shop string, total int64) (*model.Order, error) {
	return c.Orders.Place(c.t.Context(), c.vendor, rand.Text(), orders.Request{Shop: shop, Lines: worth(total)})
}

func (c company) invoice(shop string, total int64) *model.Order {
	c.t.Helper()
	return c.Ready(shop, worth(total)...)
}

func (c company) cancel(order *model.Order) {
	c.t.Helper()
	_, err := c.Orders.Cancel(c.t.Context(), c.vendor, order.ID, "")
	c.Must(err)
}

func (c company) giveBack(order *model.Order, total int64) error {
	back := shipping.Return{Target: c.Target(order), Lines: []shipping.Back{{SKU: "A", Units: total / 100}}}
	_, err := c.Shipping.Return(c.t.Context(), model.System, "", back)
	return err
}

func (c company) pay(shop string, amount int64, invoice string) credit.Receipt {
	c.t.Helper()
	receipt, err := c.Credit.Pay(c.t.Context(), c.vendor, rand.Text(), credit.NewPayment{Shop: shop, Amount: amount, Invoice: invoice})
	c.Must(err)
	return receipt
}

func (c company) reverse(id int64) error {
	_, err := c.Credit.Reverse(c.t.Context(), c.vendor, rand.Text(), id, "")
	return err
}

func (c company) save(changes ...credit.BalanceChange) {
	c.t.Helper()
	outcomes, err := c.Credit.SaveBalances(c.t.Context(), catalog.Batch{Actor: model.System}, changes)
	c.Must(err)
	for _, outcome := range outcomes {
		if outcome.Err != nil {
			c.t.Fatal(outcome.Err)
		}
	}
}

func (c company) statement(shop string) credit.Statement {
	c.t.Helper()
	statement, err := c.Credit.Statement(c.t.Context(), c.vendor, credit.Query{Shop: shop, Limit: credit.MaxPage})
	c.Must(err)
	return statement
}

// owes takes what is left of each debt, oldest due first, and then the balance.
func (c company) owes(shop, want string) {
	c.t.Helper()
	statement, got := c.statement(shop), ""
	for _, debt := range statement.Unpaid {
		got += fmt.Sprint(debt.Owed, " ")
	}
	if got += fmt.Sprint("= ", statement.Balance()); got != want {
		c.t.Errorf("%s owes %q, want %q", shop, got, want)
	}
}

func (c company) refused(err error, key string) {
	c.t.Helper()
	if refusal := model.AsError(err); refusal == nil || refusal.Key != key {
		c.t.Errorf("got %v, want %s", err, key)
	}
}

func errOf[T any](_ T, err error) error { return err }

// atOnce runs n calls together and counts those that weren't refused with key.
func (c company) atOnce(n int, key string, call func(i int) error) (won int) {
	c.t.Helper()
	errs := make([]error, n)
	var all sync.WaitGroup
	for i := range errs {
		all.Go(func() { errs[i] = call(i) })
	}
	all.Wait()
	for _, err := range errs {
		if err == nil {
			won++
		} else {
			c.refused(err, key)
		}
	}
	return won
}
