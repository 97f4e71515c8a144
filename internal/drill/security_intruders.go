package drill

import (
	"context"
	"regexp"
	"slices"
	"sync"
	"time"

	"surtido/internal/standin"
	"surtido/internal/visitor"
)

// intruders signs in with vendors' passwords: with a key of its own, with none, or with a copy of the vendor's public key.
func intruders(ctx context.Context, t *trial) error {
	missed := t.count("intruders not alerted once, with the right vendor and device", 0)
	unseen := t.count("alerts that never reached the open console", 0)
	toWebhook := t.timing("session opened to alert at the webhook", alertGoal)
	toConsole := t.timing("session opened to alert on the console", consoleGoal)
	t.note("The clock starts when the session opens, after the password has been checked.")

	ctx, closeConsole := context.WithCancel(ctx)
	defer closeConsole()
	shownAt, err := t.openConsole(ctx)
	if err != nil {
		return err
	}
	victims, err := t.newVendors(ctx, pick(t.options, 12, 50))
	if err != nil {
		return err
	}
	err = spread(ctx, len(victims), pick(t.options, 400*ms, time.Second), func(ctx context.Context, i int) error {
		victim := victims[i]
		device := []*visitor.Device{visitor.NewDevice(), nil, victim.device.Imitation()}[i%3]
		named := "" // A key that isn't proved names no device.
		if i%3 == 0 {
			named = device.Fingerprint()
		}
		alert, alerted, err := t.intrude(ctx, victim.login, device, named)
		if err != nil {
			return err
		}
		if alerted {
			toWebhook.add(victim.login, alert.Data.OpenedAt, alert.At)
			shown := await(ctx, func() bool { return !shownAt(alert.Data.AlertID).IsZero() })
			if unseen.check(victim.login, shown); shown {
				toConsole.add(victim.login, alert.Data.OpenedAt, shownAt(alert.Data.AlertID))
			}
		}
		missed.check(victim.login, alerted && standin.Distinct(t.outside.Calls(standin.UnknownDevice, victim.login)) == 1)
		return nil
	})
	if err != nil {
		return err
	}
	return t.countFalseAlarms(ctx, "honest sign-ins that raised an alert", 0, t.load.signInsSince(t.began))
}

// intrude signs in from a device that isn't the vendor's, and waits for the alert that names this sign-in.
func (r *rig) intrude(ctx context.Context, login string, device *visitor.Device, named string) (alert standin.Call, alerted bool, err error) {
	attempt := signIn{login: login, sent: time.Now()}
	if err := r.browser().SignIn(ctx, login, password, device); err != nil {
		return alert, false, err
	}
	attempt.done = time.Now()
	alerted = await(ctx, func() bool {
		for _, alert = range r.alertsOf(attempt) {
			if alert.Data.Device == named {
				return true
			}
		}
		return false
	})
	return alert, alerted, nil
}

// alertsOf returns the alerts about a session of that user that opened during the sign-in.
func (r *rig) alertsOf(s signIn) []standin.Call {
	return slices.DeleteFunc(r.outside.Calls(standin.UnknownDevice, s.login), func(alert standin.Call) bool {
		return alert.Data.OpenedAt.Before(s.sent.Truncate(ms)) || alert.Data.OpenedAt.After(s.done)
	})
}

// countFalseAlarms first sends one real intruder after the honest sign-ins. Silence proves nothing
// until an alert that was due later has come.
func (t *trial) countFalseAlarms(ctx context.Context, what string, allowed int, honest []signIn) error {
	alarms := t.count(what, allowed)
	deaf := t.count("intruders sent last, to prove the silence, that raised no alert", 0)
	victim, _, err := t.newVendor(ctx)
	if err != nil {
		return err
	}
	_, alerted, err := t.intrude(ctx, victim.login, nil, "")
	if err != nil {
		return err
	}
	deaf.check(victim.login, alerted && t.awaitNone(ctx, `SELECT count(*) FROM outbox WHERE work IN ('verify', 'notice')`))
	for _, s := range honest {
		alarms.check(s.login, len(t.alertsOf(s)) == 0)
	}
	return nil
}

var alertRow = regexp.MustCompile(`id="alert-(\d+)"`)

// openConsole watches the security console until the context ends. It returns when each alert was first shown.
func (r *rig) openConsole(ctx context.Context) (shownAt func(alertID string) time.Time, err error) {
	console, err := r.newStaff(ctx)
	if err != nil {
		return nil, err
	}
	var shown sync.Map
	err = console.Watch(ctx, "/security/live", func(html []byte) {
		now := time.Now()
		for _, row := range alertRow.FindAllSubmatch(html, -1) {
			shown.LoadOrStore(string(row[1]), now)
		}
	})
	return func(alertID string) time.Time {
		value, _ := shown.Load(alertID)
		at, _ := value.(time.Time)
		return at
	}, err
}
