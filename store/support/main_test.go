package support_test

import (
	"testing"
	"time"

	"surtido/internal/testenv"
	"surtido/store"
	"surtido/store/chain"
	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
	"surtido/store/storetest"
	"surtido/store/support"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// desk is a company with two people who work its inbox.
type desk struct {
	*storetest.Company
	ana, admin, vendor model.Actor

	t  *testing.T
	db *db.DB
}

func openDesk(t *testing.T) *desk {
	t.Helper()
	t.Parallel()
	c := storetest.Open(t)
	d := &desk{Company: c, t: t, ana: c.As("support"), admin: c.As("admin"), vendor: c.As("vendor")}
	var err error
	d.db, err = db.Open(t.Context(), c.URL, "test", 2)
	c.Must(err)
	t.Cleanup(d.db.Close)
	return d
}

// stall places n orders, runs the stages before one, and escalates them there.
func (d *desk) stall(n int, shop string, stage model.Stage) (ids []int64) {
	d.t.Helper()
	var escalations []inbox.Escalation
	for range n {
		order := d.Place(d.vendor, shop, storetest.Units("A", 1))
		ids = append(ids, order.ID)
		escalations = append(escalations, inbox.Escalation{OrderID: order.ID, Stage: stage, Cause: model.CauseStageDown, StalledSince: time.Now()})
	}
	for _, earlier := range model.Stages {
		if earlier.Before(stage) {
			d.RunStages(earlier)
		}
	}
	d.escalate(escalations...)
	return ids
}

func (d *desk) escalate(escalations ...inbox.Escalation) {
	d.t.Helper()
	d.Must(d.db.Transact(d.t.Context(), func(tx *db.Tx) error {
		return chain.Escalate(d.t.Context(), tx, escalations...)
	}))
}

func (d *desk) item(orderID int64) support.Case {
	d.t.Helper()
	c, err := d.Support.Get(d.t.Context(), d.admin, orderID)
	d.Must(err)
	return c
}

// try acts on the item as it stands, with a note.
func (d *desk) try(actor model.Actor, orderID int64, action support.Action, value ...string) error {
	d.t.Helper()
	command := support.Command{Action: action, Note: "because"}
	for _, value := range value {
		command.Assignee, command.Department, command.Reference = value, value, value
	}
	return d.Act(actor, orderID, command)
}

func (d *desk) do(actor model.Actor, orderID int64, action support.Action, value ...string) support.Case {
	d.t.Helper()
	d.Must(d.try(actor, orderID, action, value...))
	return d.item(orderID)
}

func (d *desk) list(actor model.Actor, query support.Query) support.Page {
	d.t.Helper()
	page, err := d.Support.List(d.t.Context(), actor, query)
	d.Must(err)
	return page
}

// limited adds a support user who is limited to a country.
func (d *desk) limited(login, country string) model.Actor {
	d.Exec(`INSERT INTO users (login, key, name, role, country) VALUES ($1, upper($1), $1, 'support', $2)`, login, country)
	return d.As(login)
}

func (d *desk) lastEntry() int64 { return d.Number(`SELECT max(id) FROM journal`) }

func (d *desk) reverse(entry int64) error {
	return gate.NewReverser(d.db, store.Operations()).Reverse(d.t.Context(), entry)
}

func (d *desk) refuses(err error, key string) {
	d.t.Helper()
	if refusal := model.AsError(err); refusal == nil || refusal.Key != key {
		d.t.Errorf("got %v, want %s", err, key)
	}
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s: got %+v, want %+v", what, got, wanted)
	}
}
