package integrity_test

import (
	"slices"
	"strings"
	"testing"

	"surtido/store/integrity"
	"surtido/store/model"
	"surtido/store/shipping"
	"surtido/store/stock"
	"surtido/store/storetest"
)

// withShipments has order 1 returned in part, 2 in full, 3 ready, and a transfer that was reversed.
func withShipments(t *testing.T) *storetest.Company {
	t.Helper()
	c := storetest.Open(t)
	for _, back := range []shipping.Back{{SKU: "A", Units: 1, WrittenOff: true}, {}} {
		order := c.Mark(c.Ready("T1", storetest.Units("A", 3), storetest.Units("B", 1)), shipping.Ship, shipping.Deliver)
		_, err := c.Shipping.Return(t.Context(), model.System, "", shipping.Return{Target: c.Target(order), Lines: []shipping.Back{back}})
		c.Must(err)
	}
	c.Ready("T1", storetest.Units("A", 3))
	transfer := stock.NewEntry{Kind: stock.Transferred, Warehouse: "LIM", Destination: "BOG", Lines: []stock.Quantity{{SKU: "C", Units: 5}}}
	id, err := c.Stock.Enter(t.Context(), model.System, "", transfer)
	c.Must(err)
	_, err = c.Stock.Reverse(t.Context(), model.System, "", id, "Mistake")
	c.Must(err)
	c.Verify()
	return c
}

func TestVerifyFindsDamageInTheWarehouse(t *testing.T) {
	t.Parallel()
	for damage, invariant := range map[string]string{
		`UPDATE stock SET unshipped = 0`:                                      "stock equals its movements",
		`DELETE FROM stock_movements WHERE kind = 'shipped' AND order_id = 1`: "then shipped",
		`DELETE FROM stock_movements WHERE kind = 'transferred'`:              "exactly its movements",
		`UPDATE stock_entry_lines SET delta = 1 WHERE position = 2`:           "neither makes nor loses",
		`UPDATE stock_entry_lines SET delta = -delta WHERE entry_id = 2`:      "opposite of its entry",
		`DELETE FROM order_events WHERE kind = 'shipped' AND order_id = 1`:    "once shipped",
		`DELETE FROM order_events WHERE kind = 'part_returned'`:               "its credit note and its event",
		`UPDATE return_lines SET units = 4 WHERE return_id = 1`:               "never more came back",
		`DELETE FROM return_lines WHERE return_id = 2 AND position = 2`:       "only if the order is returned",
		`UPDATE return_lines SET written_off = false`:                         "in stock or written off",
		`UPDATE documents SET tax = tax + 1 WHERE number = 'NC-LIM-000001'`:   "add up to the price",
		`UPDATE returns SET credit_note = 'F-LIM-000001' WHERE order_id = 1`:  "one document for each stage",
		`ALTER TABLE return_lines DISABLE TRIGGER append_only`:                "history is protected",
	} {
		t.Run(invariant, func(t *testing.T) {
			t.Parallel()
			c := withShipments(t)
			c.Exec(`SET LOCAL session_replication_role = replica; ` + damage)
			findings, err := c.Integrity.Verify(t.Context())
			c.Must(err)
			if broken := integrity.Broken(findings); !slices.ContainsFunc(broken, func(f integrity.Finding) bool { return strings.Contains(f.Invariant, invariant) }) {
				t.Errorf("after %s, only these are broken: %+v", damage, broken)
			}
		})
	}
}

func TestRebuildRestoresShipments(t *testing.T) {
	t.Parallel()
	c := withShipments(t)
	c.Exec(`UPDATE stock SET unshipped = 9; UPDATE order_states SET status = 'shipped'`)
	_, err := c.Integrity.Rebuild(t.Context())
	c.Must(err)
	if c.Verify(); c.Order(2).Status() != model.StatusReturned || c.Number(`SELECT sum(unshipped) FROM stock`) != 3 {
		t.Errorf("got %+v", c.Order(2).State)
	}
}
