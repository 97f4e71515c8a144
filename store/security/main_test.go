package security_test

import (
	"context"
	"crypto/rand"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/integrity"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/security"
	"surtido/store/stock"
	"surtido/store/storetest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var units = storetest.Units

type fixture struct {
	*storetest.Company
	t *testing.T
}

func open(t *testing.T) fixture {
	t.Helper()
	t.Parallel()
	f := fixture{storetest.Open(t), t}
	t.Cleanup(func() {
		findings, err := f.Integrity.Verify(context.Background())
		if broken := integrity.Broken(findings); err != nil || len(broken) > 0 {
			t.Errorf("verify gives %+v and %v", broken, err)
		}
	})
	return f
}

// demoted returns a session that still holds a role that the database no longer gives its user.
func (f fixture) demoted(login string) model.Actor {
	actor := f.As(login)
	f.setRole(login, model.RoleViewer)
	return actor
}

func (f fixture) setRole(login string, role model.Role) {
	f.Exec(`UPDATE users SET role = $2 WHERE login = $1`, login, role)
}

// react does the security workers' job in place.
func (f fixture) react() {
	f.t.Helper()
	f.Run(f.Security.Judge)
	f.Run(f.Security.React)
}

// adjust changes Lima's stock, and returns the journal entry.
func (f fixture) adjust(actor model.Actor, sku string, delta int64) int64 {
	f.t.Helper()
	f.Must(f.tryAdjust(actor, sku, delta))
	return f.Number(`SELECT max(id) FROM journal`)
}

func (f fixture) tryAdjust(actor model.Actor, sku string, delta int64) error {
	_, err := f.Stock.Adjust(f.t.Context(), actor, rand.Text(),
		stock.Adjustment{Place: stock.Place{Warehouse: "LIM", SKU: sku}, Delta: delta, Reason: "Rotura"})
	return err
}

func (f fixture) tryPlace(actor model.Actor, shop string, lines ...orders.Wanted) error {
	_, err := f.Orders.Place(f.t.Context(), actor, rand.Text(), orders.Request{Shop: shop, Lines: lines})
	return err
}

func (f fixture) entry(id int64) security.Entry {
	f.t.Helper()
	entry, err := f.Security.Entry(f.t.Context(), model.System, id)
	f.Must(err)
	return entry
}

func (f fixture) want(want int64, sql string, args ...any) {
	f.t.Helper()
	if got := f.Number(sql, args...); got != want {
		f.t.Errorf("%s gives %d, want %d", sql, got, want)
	}
}

func (f fixture) wantLevel(sku string, onHand, reserved int64) {
	f.t.Helper()
	if got, want := f.Level("LIM", sku), (stock.Level{OnHand: onHand, Reserved: reserved}); got != want {
		f.t.Errorf("%s is %+v, want %+v", sku, got, want)
	}
}

func (f fixture) wantState(id int64, want security.ReversalState) {
	f.t.Helper()
	if reaction := f.entry(id).Reaction; reaction.State() != want {
		f.t.Errorf("the reversal of entry %d is %q, want %q: %+v", id, reaction.State(), want, reaction)
	}
}

func (f fixture) wantStatus(order *model.Order, want model.Status) {
	f.t.Helper()
	if got := f.Order(order.ID).Status(); got != want {
		f.t.Errorf("order %d is %s, want %s", order.ID, got, want)
	}
}

func (f fixture) wantRefusal(err error, kind model.ErrorKind) {
	f.t.Helper()
	if !model.IsKind(err, kind) {
		f.t.Errorf("got %v, want a refusal of kind %s", err, kind)
	}
}

const (
	netInvoiced = `SELECT coalesce(sum(CASE kind WHEN 'invoice' THEN net + tax WHEN 'credit_note' THEN -net - tax END), 0) FROM documents`
	everReady   = `SELECT count(*) FROM order_events WHERE kind = 'ready'`
	toldOf      = `SELECT count(*) FROM notices WHERE type = 'security.improper_write' AND data->>'user' = $1 AND data->>'reversal' = $2`
	blockedNow  = `SELECT count(*) FROM users WHERE blocked_at IS NOT NULL`
)
