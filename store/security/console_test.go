package security_test

import (
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"surtido/store/internal/alerts"
	"surtido/store/internal/db"
	"surtido/store/model"
	"surtido/store/security"
)

// raise raises an alert about a session, and returns its id.
func (f fixture) raise(kind model.AlertKind, session model.Actor, device string) int64 {
	f.t.Helper()
	d, err := db.Open(f.t.Context(), f.URL, "test", 1)
	f.Must(err)
	defer d.Close()
	f.Must(d.Transact(f.t.Context(), func(tx *db.Tx) error {
		return alerts.Raise(f.t.Context(), tx, alerts.Alert{Kind: kind, SessionID: session.SessionID, Device: device})
	}))
	return f.Number(`SELECT alert_id FROM alert_occurrences WHERE session_id = $1 AND kind = $2`, session.SessionID, kind)
}

// flagged opens a vendor's session from an unknown device.
func (f fixture) flagged() (session model.Actor, alertID int64) {
	session = f.As("vendor")
	f.Exec(`UPDATE sessions SET trust = 'flagged' WHERE id = $1`, session.SessionID)
	return session, f.raise(model.AlertUnknownDevice, session, "")
}

var (
	legitimate = security.Resolution{Verdict: model.VerdictLegitimate, Seen: 1}
	intruder   = security.Resolution{Verdict: model.VerdictIntruder}
)

func TestLegitimateReleasesOnlyTheSessionsThatWereSeen(t *testing.T) {
	f := open(t)
	guard := f.As("security")
	session, alert := f.flagged()
	order := f.Place(session, "T1", units("A", 5))
	f.Drain()
	f.wantStatus(order, model.StatusInReview)

	f.flagged()
	f.wantRefusal(f.Security.Resolve(t.Context(), guard, alert, legitimate), model.KindConflict)
	f.Must(f.Security.Resolve(t.Context(), guard, f.raise(model.AlertStolenCookie, session, ""), legitimate))
	f.Drain()
	f.wantStatus(order, model.StatusInReview)

	f.Must(f.Security.Resolve(t.Context(), guard, alert, security.Resolution{Verdict: model.VerdictLegitimate, Seen: 2}))
	f.Drain()
	f.wantStatus(order, model.StatusReady)
}

func TestIntruderCancelsTheOrdersEvenThoseOfThatInstant(t *testing.T) {
	f := open(t)
	owner := f.As("vendor")
	honest := f.Place(owner, "T1", units("B", 2))
	session, alert := f.flagged()
	f.Place(session, "T1", units("A", 5))
	f.Drain()
	f.amend(session, honest, units("B", 40))

	var all sync.WaitGroup
	for range 30 {
		all.Go(func() { _ = f.tryPlace(session, "T1", units("A", 1)) })
	}
	f.Must(f.Security.Resolve(t.Context(), f.As("security"), alert, intruder))
	all.Wait()
	f.react()
	f.Drain()

	f.wantLevel("A", 100, 0)
	f.wantLevel("B", 98, 0)
	f.want(0, everReady+` AND order_id IN (SELECT id FROM orders WHERE session_id = $1)`, session.SessionID)
	f.want(0, `SELECT count(*) FROM outbox WHERE work = 'order.cancelled'`)
	f.want(1, `SELECT count(*) FROM notices`)
	f.wantRefusal(f.tryPlace(session, "T1", units("A", 1)), model.KindUnauthenticated)
	f.Place(owner, "T1", units("A", 1))
}

func TestIntruderRetiresAShopkeepersNewDeviceButNeverTheOneACookieWasStolenFrom(t *testing.T) {
	f := open(t)
	from := func(device string) model.Actor {
		session := f.As("shopkeeper")
		f.Exec(`UPDATE sessions SET device = $2 WHERE id = $1`, session.SessionID, device)
		f.Exec(`INSERT INTO devices (user_id, fingerprint, label, origin) VALUES ($1, $2, '', 'sign_in') ON CONFLICT DO NOTHING`, session.ID, device)
		return session
	}
	guard, owner, stolen, stranger, strangerAgain := f.As("security"), from("own"), from("own"), from("other"), from("other")
	order := f.Place(stolen, "T1", units("A", 1))
	f.Must(f.Security.Resolve(t.Context(), guard, f.raise(model.AlertStolenCookie, stolen, "own"), intruder))
	f.Must(f.Security.Resolve(t.Context(), guard, f.raise(model.AlertNewDevice, stranger, "other"), intruder))
	f.react()
	f.Drain()

	f.wantStatus(order, model.StatusReady)
	f.want(0, `SELECT count(*) FROM devices WHERE (fingerprint = 'own') <> (ended_at IS NULL)`)
	f.wantRefusal(f.tryPlace(strangerAgain, "T1", units("A", 1)), model.KindUnauthenticated)
	f.Place(owner, "T1", units("A", 1))
}

func TestApprovingADeviceReplacesTheVendorsAndReleasesNothing(t *testing.T) {
	f := open(t)
	session, alert := f.flagged()
	guard, lost, target := f.As("security"), f.As("vendor"), security.Target{AlertID: alert}
	f.Exec(`INSERT INTO devices (user_id, fingerprint, label, origin) VALUES ($1, 'old', '', 'code')`, session.ID)
	f.wantRefusal(f.Security.ApproveDevice(t.Context(), guard, target), model.KindConflict) // It proved no key.

	f.Exec(`UPDATE sessions SET device = 'new' WHERE id = $1`, session.SessionID)
	f.Must(f.Security.ApproveDevice(t.Context(), guard, target))
	f.wantRefusal(f.Security.ApproveDevice(t.Context(), guard, target), model.KindConflict)
	devices, err := f.Security.Devices(t.Context(), guard, security.Filter{})
	if f.Must(err); len(devices.Items) != 1 || devices.Items[0].Fingerprint != "new" {
		t.Errorf("the devices are %+v", devices.Items)
	}
	f.want(1, `SELECT count(*) FROM sessions WHERE trust = 'flagged' AND ended_at IS NULL`)
	f.wantRefusal(f.tryPlace(lost, "T1", units("A", 1)), model.KindUnauthenticated)
}

func TestLiveSessionsIncludeOldTokensAndLeaveOutWhatHasEnded(t *testing.T) {
	f := open(t)
	_, err := f.Accounts.CreateToken(t.Context(), model.System, "viewer", "ERP")
	f.Must(err)
	f.As("manager")
	f.Exec(`UPDATE sessions SET opened_at = opened_at - interval '1 year', expires_at = expires_at - interval '1 year'`)
	f.Must(f.Accounts.SignOut(t.Context(), f.As("vendor")))
	guard := f.As("security")
	for past, want := range map[bool][]string{false: {"security", "viewer"}, true: {"security", "vendor", "manager", "viewer"}} {
		page, err := f.Security.Sessions(t.Context(), guard, security.Filter{Past: past})
		f.Must(err)
		if got := db.Column(page.Items, func(s security.Session) string { return s.Login }); !slices.Equal(got, want) {
			t.Errorf("with past=%t, the sessions are of %v", past, got)
		}
	}
}

func TestBlockAndUndoReversesOneSessionAlone(t *testing.T) {
	f := open(t)
	earlier, session, guard := f.As("admin"), f.As("admin"), f.As("security")
	f.adjust(earlier, "A", -1)
	f.adjust(session, "A", -10)
	order := f.Place(session, "T1", units("B", 4))
	f.Drain()

	target := security.Target{SessionID: session.SessionID}
	f.Must(f.Security.BlockAndUndo(t.Context(), guard, target, "Portátil robado"))
	f.react()
	f.wantLevel("A", 99, 0)
	f.wantStatus(order, model.StatusCancelled)
	f.want(0, netInvoiced)
	f.wantRefusal(f.tryAdjust(earlier, "A", 1), model.KindUnauthenticated)
	f.wantRefusal(f.Security.BlockAndUndo(t.Context(), guard, target, ""), model.KindConflict)
	f.wantRefusal(f.Security.Block(t.Context(), guard, security.Target{Login: "security"}, ""), model.KindConflict)

	c, err := f.Security.Case(t.Context(), guard, target, 0)
	f.Must(err)
	if len(c.Writes.Items) != 2 || c.Writes.Items[1].Prior == nil || c.Writes.Items[1].Reaction.State() != security.ReversalDone || !c.User.Blocked {
		t.Errorf("the case is %+v", c)
	}
}

// actions gives every write of the console on an alert, in an order in which each can succeed.
func (f fixture) actions(alert int64) []func(model.Actor) error {
	ctx, target := f.t.Context(), security.Target{AlertID: alert}
	return []func(model.Actor) error{
		func(a model.Actor) error { return f.Security.Acknowledge(ctx, a, alert) },
		func(a model.Actor) error { return f.Security.EndSessions(ctx, a, target) },
		func(a model.Actor) error { return f.Security.Block(ctx, a, target, "") },
		func(a model.Actor) error { return f.Security.Unblock(ctx, a, target) },
		func(a model.Actor) error { return f.Security.BlockAndUndo(ctx, a, target, "") },
		func(a model.Actor) error { return f.Security.Resolve(ctx, a, alert, intruder) },
	}
}

func TestTwoPeopleActingAtOnceGetOneWinner(t *testing.T) {
	f := open(t)
	_, alert := f.flagged()
	people := []model.Actor{f.As("security"), f.As("admin")}
	for i, action := range f.actions(alert) {
		results := make([]error, len(people))
		var all sync.WaitGroup
		for p, person := range people {
			all.Go(func() { results[p] = action(person) })
		}
		all.Wait()
		if !slices.Contains(results, nil) || !model.IsKind(errors.Join(results...), model.KindConflict) {
			t.Errorf("action %d gave %v", i, results)
		}
	}
	f.Must(f.Security.AddNote(t.Context(), people[0], alert, "Llamé al vendedor"))
	f.wantRefusal(f.Security.AddNote(t.Context(), people[0], alert, "a\x00b"), model.KindInvalid)
	c, err := f.Security.Case(t.Context(), people[0], security.Target{AlertID: alert}, 0)
	f.Must(err)
	if len(c.History) != 7 || c.History[0].Note != "Llamé al vendedor" || c.Alert.Verdict != model.VerdictIntruder {
		t.Errorf("the case is %+v", c)
	}
}

func TestTheConsoleNeedsItsPermissionAndStaysInOneCountry(t *testing.T) {
	f := open(t)
	f.Exec(`UPDATE users SET country = CASE login WHEN 'security' THEN 'CO' ELSE 'PE' END WHERE login IN ('security', 'vendor', 'admin')`)
	session, alert := f.flagged()
	entry := f.Place(session, "T1", units("A", 1)).JournalID
	ctx, s := t.Context(), f.Security

	for kind, actor := range map[model.ErrorKind]model.Actor{model.KindNotFound: f.As("security"), model.KindForbidden: f.As("manager")} {
		for _, action := range f.actions(alert) {
			f.wantRefusal(action(actor), kind)
		}
		f.wantRefusal(s.AddNote(ctx, actor, alert, "x"), kind)
		f.wantRefusal(s.RetryReversal(ctx, actor, entry), kind)
		f.wantRefusal(s.CloseReversal(ctx, actor, entry, "x"), kind)
		_, err := s.Entry(ctx, actor, entry)
		f.wantRefusal(err, kind)
		_, err = s.Case(ctx, actor, security.Target{SessionID: session.SessionID}, 0)
		f.wantRefusal(err, kind)
	}

	f.Must(s.Block(ctx, model.System, security.Target{Login: "vendor"}, ""))
	f.Exec(`INSERT INTO devices (user_id, fingerprint, label, origin) VALUES ($1, 'key', '', 'code')`, session.ID)
	f.Exec(`INSERT INTO sign_in_failures (user_id, reason) VALUES ($1, 'wrong_password'), (NULL, 'unknown_login')`, session.ID)
	vendor := security.Filter{Login: "vendor", Past: true}
	for login, want := range map[string]int{"admin": 1, "security": 0, "manager": 0} {
		actor := f.As(login)
		raised, err1 := s.Alerts(ctx, actor, security.Filter{})
		sessions, err2 := s.Sessions(ctx, actor, vendor)
		blocked, err3 := s.BlockedUsers(ctx, actor, security.Filter{})
		journal, err4 := s.Journal(ctx, actor, security.JournalQuery{})
		overview, err5 := s.Overview(ctx, actor)
		devices, err6 := s.Devices(ctx, actor, security.Filter{})
		failures, err7 := s.FailedSignIns(ctx, actor, security.Filter{})
		if err := errors.Join(err1, err2, err3, err4, err5, err6, err7); (err != nil) != (login == "manager") {
			t.Errorf("%s got %v", login, err)
		}
		for i, got := range []int{len(raised.Items), len(sessions.Items), len(blocked.Items), len(journal.Items), overview.Open, len(devices.Items), len(failures.Items)} {
			if got != want {
				t.Errorf("list %d shows %s %d items, want %d", i, login, got, want)
			}
		}
	}
}

func TestImproperUseOfTheConsoleIsUndoneToo(t *testing.T) {
	f := open(t)
	_, alert := f.flagged()
	f.Must(f.Security.Block(t.Context(), model.System, security.Target{Login: "other"}, ""))
	culprit := f.demoted("security")
	f.Must(f.Security.Acknowledge(t.Context(), culprit, alert))
	f.Must(f.Security.Block(t.Context(), culprit, security.Target{Login: "manager"}, ""))
	f.Must(f.Security.Unblock(t.Context(), culprit, security.Target{Login: "other"}))
	f.Must(f.Security.EndSessions(t.Context(), culprit, security.Target{AlertID: alert}))
	f.react()

	f.want(2, blockedNow)
	f.want(2, blockedNow+` AND login IN ('other', 'security')`)
	f.want(0, `SELECT count(acknowledged_by) FROM alerts`)
	f.want(3, toldOf, "security", "done")
	f.want(1, toldOf, "security", "pending")
	f.want(0, `SELECT count(*) FROM outbox WHERE work = 'react'`)
}

func TestTheJournalIsSearchedAndExportedByTheSameFilters(t *testing.T) {
	f := open(t)
	guard, keeper := f.As("security"), f.As("warehouse")
	for range 205 {
		f.adjust(keeper, "C", 1)
	}
	order := f.Place(f.demoted("vendor"), "T1", units("A", 1))
	f.react()

	now, warehouse := time.Now(), security.Filter{Login: "Warehouse"}
	for i, search := range []struct {
		security.JournalQuery
		want int
	}{
		{security.JournalQuery{Filter: warehouse, From: now.Add(-time.Hour), Until: now.Add(time.Hour)}, 205},
		{security.JournalQuery{Filter: warehouse, From: now.Add(time.Hour)}, 0},
		{security.JournalQuery{Until: now.Add(-time.Hour)}, 0},
		{security.JournalQuery{Subject: "lim/c"}, 205},
		{security.JournalQuery{Subject: order.Number()}, 1},
		{security.JournalQuery{Subject: "user:vendor", Operation: "security.contain"}, 1},
		{security.JournalQuery{Improper: true}, 1},
		{security.JournalQuery{Pending: true}, 0},
		{security.JournalQuery{Subject: "\x00?\xff", Operation: "\x00", Filter: security.Filter{Login: "\x00"}}, 0},
	} {
		page, err := f.Security.Journal(t.Context(), guard, search.JournalQuery)
		f.Must(err)
		exported := 0
		f.Must(f.Security.ExportJournal(t.Context(), guard, search.JournalQuery, func(security.Entry) error { exported++; return nil }))
		if len(page.Items) != min(search.want, 50) || exported != search.want {
			t.Errorf("search %d shows %d and exports %d, of %d", i, len(page.Items), exported, search.want)
		}
	}
}
