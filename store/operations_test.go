package store_test

import (
	"maps"
	"slices"
	"testing"

	"surtido/internal/testenv"
	"surtido/store"
	"surtido/store/model"
	"surtido/store/storetest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// trial puts one operation's inverse to the test: a write, then someone else's, then the reversal
// of the first must leave what the second alone would have.
type trial struct {
	before func(c *storetest.Company) // optional
	write  func(c *storetest.Company, actor model.Actor) error
	later  func(c *storetest.Company, actor model.Actor) error
	state  string // SQL whose rows are what the two writes affect
}

// trials has one for each operation that Surtido can undo by itself, by its name.
func trials(t *testing.T) map[string]trial {
	t.Helper()
	all := map[string]trial{}
	for _, area := range []func(*testing.T) map[string]trial{
		orderTrials,
		stockTrials,
		warehouseTrials,
		creditTrials,
		visitTrials,
		catalogTrials,
		inboxTrials,
		catalogScreenTrials,
		companyTrials,
		accountTrials,
		codeTrials,
		securityTrials,
		invitationTrials,
		campaignTrials,
	} {
		maps.Copy(all, area(t))
	}
	return all
}

func TestEveryOperationHasAPermissionAndAHarmlessInverse(t *testing.T) {
	t.Parallel()
	trials, seen := trials(t), map[string]bool{}
	for _, operation := range store.Operations() {
		if operation.Permission == "" || seen[operation.Name] {
			t.Errorf("%s has no permission, or another's name", operation.Name)
		}
		seen[operation.Name] = true
		trial, tried := trials[operation.Name]
		if tried != operation.Inverse.Automatic() {
			t.Errorf("%s: has an inverse: %t; has a trial: %t", operation.Name, !tried, tried)
		} else if tried {
			t.Run(operation.Name, func(t *testing.T) {
				t.Parallel()
				trial.run(t, operation.Name, operation.Permission)
			})
		}
	}
	for name := range trials {
		if !seen[name] {
			t.Errorf("%s is missing from store.Operations", name)
		}
	}
}

func (trial trial) run(t *testing.T, name string, permission model.Permission) {
	t.Helper()
	control, colleague := trial.open(t)
	control.Must(trial.later(control, colleague))
	want := trial.read(t, control)

	c, colleague := trial.open(t)
	for _, role := range model.Roles {
		if role.Can(permission) {
			continue
		}
		if err := trial.write(c, c.As(string(role))); !model.IsKind(err, model.KindForbidden) && !model.IsKind(err, model.KindNotFound) {
			t.Fatalf("%s lacks %s, and got %v", role, permission, err)
		}
	}
	c.Must(trial.write(c, c.As("admin")))
	entry := c.Number(`SELECT max(id) FROM journal WHERE operation = $1`, name)
	c.Drain()
	c.Must(trial.later(c, colleague))
	if slices.Equal(trial.read(t, c), want) {
		t.Fatal("the trial can't see the write")
	}
	for range 2 {
		c.Must(c.Security.Reverse(t.Context(), entry))
		if got := trial.read(t, c); !slices.Equal(got, want) {
			t.Errorf("after the reversal:\n got %q\nwant %q", got, want)
		}
	}
	c.Verify()
}

func (trial trial) open(t *testing.T) (c *storetest.Company, colleague model.Actor) {
	t.Helper()
	c = storetest.Open(t)
	c.Exec(`INSERT INTO users (login, key, name, role) VALUES ('colleague', 'COLLEAGUE', 'Colleague', 'admin')`)
	if trial.before != nil {
		trial.before(c)
	}
	return c, c.As("colleague")
}

func (trial trial) read(t *testing.T, c *storetest.Company) (rows []string) {
	t.Helper()
	c.Drain()
	c.Must(c.Pool.QueryRow(t.Context(), `SELECT array_agg(s::text ORDER BY s::text) FROM (`+trial.state+`) s`).Scan(&rows))
	return rows
}
