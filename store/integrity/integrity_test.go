package integrity_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/integrity"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/stock"
	"surtido/store/storetest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// withOrders has orders 1 and 2 ready, 3 cancelled after its stages, and 4 just placed.
func withOrders(t *testing.T) *storetest.Company {
	t.Helper()
	c := storetest.Open(t)
	vendor := c.As("vendor")
	for range 3 {
		c.Place(vendor, "T1", storetest.Units("A", 2), storetest.Units("B", 1))
	}
	c.Drain()
	_, err := c.Orders.Cancel(t.Context(), vendor, 3, "")
	c.Must(err)
	c.Place(vendor, "T3", storetest.Units("A", 2))
	c.Verify()
	return c
}

func TestVerifyFindsEachKindOfDamage(t *testing.T) {
	t.Parallel()
	for damage, invariant := range map[string]string{
		`UPDATE stock SET on_hand = on_hand + 1`:                               "stock equals its movements",
		`DELETE FROM stock_movements WHERE order_id = 1 AND kind = 'deducted'`: "each order holds exactly its lines",
		`UPDATE order_states SET status = 'shipped' WHERE order_id = 1`:        "status follows from its events",
		`DELETE FROM order_lines WHERE order_id = 4`:                           "has its shop",
		`UPDATE orders SET tax = tax + 1 WHERE id = 4`:                         "net and tax follow",
		`UPDATE order_events SET id = -id WHERE stage = 'stock'`:               "stages ran in order",
		`UPDATE orders SET replaces_id = 1 WHERE id = 4`:                       "a replaced order is cancelled",
		`DELETE FROM outbox WHERE work = 'invoicing'`:                          "every order has a destination",
		`DELETE FROM outbox WHERE work = 'order.ready'`:                        "every order has a destination",
		`UPDATE documents SET order_id = 1 WHERE order_id = 2`:                 "one document for each stage",
		`DELETE FROM documents WHERE kind = 'credit_note'`:                     "one document for each stage",
		`UPDATE documents SET net = 1`:                                         "its order's amounts",
		`UPDATE documents SET serial = 7 WHERE serial = 2`:                     "without gaps",
		`DELETE FROM outbox WHERE work = 'judge'`:                              "judged or waiting",
		`UPDATE verdicts SET proper = false`:                                   "before its write was judged proper",
		`ALTER TABLE journal DISABLE TRIGGER append_only`:                      "history is protected",
	} {
		t.Run(invariant, func(t *testing.T) {
			t.Parallel()
			c := withOrders(t)
			c.Exec(`SET LOCAL session_replication_role = replica; ` + damage)
			findings, err := c.Integrity.Verify(t.Context())
			c.Must(err)
			if broken := integrity.Broken(findings); !slices.ContainsFunc(broken, func(f integrity.Finding) bool { return strings.Contains(f.Invariant, invariant) }) {
				t.Errorf("after %s, only these are broken: %+v", damage, broken)
			}
		})
	}
}

func TestHistoryCannotBeChanged(t *testing.T) {
	t.Parallel()
	c := withOrders(t)
	for table, column := range map[string]string{
		"journal": "at", "verdicts": "at", "role_history": "at", "stock_movements": "at", "orders": "net",
		"order_lines": "units", "order_events": "at", "documents": "net", "inbox_events": "at",
	} {
		for _, change := range []string{"UPDATE %[1]s SET %[2]s = %[2]s", "DELETE FROM %[1]s WHERE %[2]s IS NULL", "TRUNCATE %[1]s CASCADE -- %[2]s"} {
			if _, err := c.Pool.Exec(t.Context(), fmt.Sprintf(change, table, column)); err == nil || !strings.Contains(err.Error(), "is not allowed") {
				t.Errorf("%s: %v", fmt.Sprintf(change, table, column), err)
			}
		}
	}
}

func TestRebuildRestoresProjectionsAndSendsNothing(t *testing.T) {
	t.Parallel()
	const everything = `SELECT hashtext(concat(
		(SELECT array_agg(t ORDER BY t) FROM order_states t), (SELECT array_agg(t ORDER BY t) FROM stock t),
		(SELECT array_agg(t ORDER BY t) FROM document_series t), (SELECT array_agg(t ORDER BY t) FROM outbox t), (SELECT count(*) FROM order_events)))`
	c := withOrders(t)
	before := c.Number(everything)
	for _, damage := range []string{
		`SELECT`,
		`TRUNCATE order_states, stock, document_series`,
		`UPDATE order_states SET status = 'preparing', stage = 'stock'; UPDATE stock SET on_hand = 7, reserved = 7;
			UPDATE document_series SET last = 90; INSERT INTO document_series SELECT id, 'invoice', 5 FROM warehouses WHERE key = 'BOG'`,
	} {
		c.Exec(damage)
		_, err := c.Integrity.Rebuild(t.Context())
		c.Must(err)
		if c.Verify(); c.Number(everything) != before {
			t.Errorf("not as before after %s", damage)
		}
	}
}

// Buyers, the warehouse, the workers, verify and rebuild all run at once on the same few rows.
func TestInvariantsHoldUnderARandomMix(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	manager, keeper := c.As("manager"), c.As("warehouse")
	var people sync.WaitGroup
	for seed := range uint64(6) {
		people.Go(func() {
			random := rand.New(rand.NewPCG(seed, 3))
			for i := range 40 {
				err := actAtRandom(t, c, random, manager, keeper, fmt.Sprint(seed, "/", i))
				if err != nil && !model.IsKind(err, model.KindConflict) && !model.IsKind(err, model.KindNotFound) {
					t.Errorf("seed %d, step %d: %v", seed, i, err)
				}
			}
		})
	}
	done := make(chan struct{})
	go func() { people.Wait(); close(done) }()
	for running := true; running; {
		select {
		case <-done:
			running = false
		default:
		}
		c.Drain()
		c.Verify()
		rebuilt, err := c.Integrity.Rebuild(t.Context())
		c.Must(err)
		if slices.ContainsFunc(rebuilt, func(r integrity.Rebuilt) bool { return r.Mended > 0 }) {
			t.Errorf("rebuild saw drift: %v", rebuilt)
		}
	}
	testenv.Eventually(t, "nothing is reserved", func() bool { c.Drain(); return c.Number(`SELECT sum(reserved) FROM stock`) == 0 })
	c.Verify()
	if n := c.Number(`SELECT count(DISTINCT operation) FROM journal WHERE actor_id IS NOT NULL`); n != 4 {
		t.Errorf("only %d kinds of write succeeded", n)
	}
}

func actAtRandom(t *testing.T, c *storetest.Company, random *rand.Rand, manager, keeper model.Actor, key string) (err error) {
	t.Helper()
	sku := func() string { return string(rune('A' + random.IntN(3))) }
	lines := []orders.Wanted{storetest.Units(sku(), 1+random.Int64N(4)), storetest.Units(sku(), 1+random.Int64N(4))}
	switch recent := c.Number(`SELECT last_value FROM orders_id_seq`) - random.Int64N(6); random.IntN(6) {
	case 0:
		_, err = c.Orders.Cancel(t.Context(), manager, recent, "")
	case 1:
		_, err = c.Orders.Amend(t.Context(), manager, key, recent, lines)
	case 2:
		adjustment := stock.Adjustment{Place: stock.Place{Warehouse: "LIM", SKU: sku()}, Delta: 2*random.Int64N(20) - 15, Reason: "recount"}
		_, err = c.Stock.Adjust(t.Context(), keeper, key, adjustment)
	default:
		_, err = c.Orders.Place(t.Context(), manager, key, orders.Request{Shop: []string{"T1", "T2", "T3"}[random.IntN(3)], Lines: lines})
	}
	return err
}
