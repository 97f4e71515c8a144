package accounts

import (
	"net/netip"
	"slices"
	"sync"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const password = "contraseña larga"

// fixture has the shops LIMA and CALI, and no users.
type fixture struct {
	*Accounts
	t *testing.T

	mu      sync.Mutex
	revoked []int64
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	d, err := db.Open(t.Context(), testenv.Database(t), "test", 12)
	check(t, err)
	t.Cleanup(d.Close)
	f := &fixture{Accounts: New(d, false), t: t}
	d.SetBus(f)
	f.exec(`INSERT INTO warehouses (code, key, name, country, time_zone) VALUES ('LIMA', 'LIMA', 'Lima', 'PE', 'UTC'), ('CALI', 'CALI', 'Cali', 'CO', 'UTC')`)
	f.exec(`INSERT INTO shops (code, key, name, warehouse_id) SELECT code, key, name, id FROM warehouses`)
	return f
}

func (f *fixture) Ring(model.Work)       {}
func (f *fixture) Stream(...model.Event) {}
func (f *fixture) Publish(...string)     {}
func (f *fixture) Revoke(ids ...int64) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.revoked = append(f.revoked, ids...)
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// keyOf is the message key of a refusal, and empty for none.
func keyOf(err error) string {
	if err == nil {
		return ""
	}
	if refusal := model.AsError(err); refusal != nil {
		return refusal.Key
	}
	return err.Error()
}

func (f *fixture) wantKey(err error, want string) {
	f.t.Helper()
	if keyOf(err) != want {
		f.t.Fatalf("got %v, want %q", err, want)
	}
}

func (f *fixture) exec(sql string, args ...any) {
	f.t.Helper()
	_, err := db.Exec(f.t.Context(), f.db, sql, args...)
	check(f.t, err)
}

func (f *fixture) number(sql string, args ...any) int64 {
	f.t.Helper()
	number, _, err := db.Value[int64](f.t.Context(), f.db, sql, args...)
	check(f.t, err)
	return number
}

func (f *fixture) create(login string, role model.Role) {
	f.t.Helper()
	_, err := f.CreateUser(f.t.Context(), model.System, NewUser{Login: login, Name: login, Role: role, Password: password})
	check(f.t, err)
}

// save gives, for each change, "changed", "same" or the key of its refusal.
func (f *fixture) save(batch catalog.Batch, changes ...UserChange) []string {
	f.t.Helper()
	outcomes, err := f.SaveUsers(f.t.Context(), batch, changes)
	check(f.t, err)
	return db.Column(outcomes, func(o catalog.Outcome) string {
		switch {
		case o.Err != nil:
			return o.Err.Key
		case o.Changed:
			return "changed"
		}
		return "same"
	})
}

func (f *fixture) change(changes ...UserChange) {
	f.t.Helper()
	for i, outcome := range f.save(catalog.Batch{Actor: model.System}, changes...) {
		if outcome != "changed" {
			f.t.Fatalf("%+v: %s", changes[i], outcome)
		}
	}
}

func (f *fixture) user(login string) User {
	f.t.Helper()
	user, err := f.User(f.t.Context(), model.System, login)
	check(f.t, err)
	return user
}

func (f *fixture) open(login string) model.Actor {
	f.t.Helper()
	session, err := f.OpenSession(f.t.Context(), model.System, login, Client{})
	check(f.t, err)
	return session.Actor
}

// isLive also checks that the bus heard of a session that has ended.
func (f *fixture) isLive(actor model.Actor) bool {
	f.t.Helper()
	_, err := f.Admit(f.t.Context(), actor.SessionID)
	if err != nil {
		f.wantKey(err, "error.session_ended")
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if listed := slices.Contains(f.revoked, actor.SessionID); listed != (err != nil) {
		f.t.Errorf("session of %s: refusal %v, but revoked is %v", actor.Login, err, listed)
	}
	return err == nil
}

func (f *fixture) signIn(login, password string, client Client) error {
	_, err := f.SignIn(f.t.Context(), login, password, client)
	return err
}

func (f *fixture) lastEntry() int64 { return f.number(`SELECT max(id) FROM journal`) }

func (f *fixture) reverse(entry int64) error {
	return gate.NewReverser(f.db, Operations()).Reverse(f.t.Context(), entry)
}

func from(address string) Client { return Client{Address: netip.MustParseAddr(address)} }
