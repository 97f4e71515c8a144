package store_test

import (
	"testing"

	"surtido/store/catalog"
	"surtido/store/credit"
	"surtido/store/model"
	"surtido/store/storetest"
)

func creditTrials(t *testing.T) map[string]trial {
	t.Helper()
	const owed = `SELECT i.order_id, coalesce(e.reference, ''), sum(owed) FROM open_items(3) i LEFT JOIN credit_entries e ON e.id = entry_id GROUP BY 1, 2`
	paying := func(amount int64) func(*storetest.Company, model.Actor) error {
		return func(c *storetest.Company, actor model.Actor) error {
			_, err := c.Credit.Pay(t.Context(), actor, "", credit.NewPayment{Shop: "T3", Amount: amount})
			return err
		}
	}
	saving := func(changes ...credit.BalanceChange) func(*storetest.Company, model.Actor) error {
		return func(c *storetest.Company, actor model.Actor) error {
			_, err := c.Credit.SaveBalances(t.Context(), catalog.Batch{Actor: actor}, changes)
			return err
		}
	}
	balance := func(reference string, amount int64) credit.BalanceChange {
		return credit.BalanceChange{Shop: "T3", Reference: reference, Amount: amount}
	}
	invoiced := func(c *storetest.Company) { c.Ready("T3", storetest.Units("A", 1)) }
	return map[string]trial{
		"payment.record": {before: invoiced, write: paying(300_000), later: paying(100_000), state: owed},
		"payment.reverse": {
			before: func(c *storetest.Company) {
				invoiced(c)
				c.Must(paying(200_000)(c, model.System))
			},
			write: func(c *storetest.Company, actor model.Actor) error {
				_, err := c.Credit.Reverse(t.Context(), actor, "", 1, "wrong shop")
				return err
			},
			later: paying(100_000), state: owed,
		},
		"balances.save": {
			before: func(c *storetest.Company) { c.Must(saving(balance("A", 10), balance("B", 20))(c, model.System)) },
			write:  saving(balance("A", 11), balance("B", 21), balance("C", 31)), later: saving(balance("B", 22)), state: owed,
		},
	}
}
