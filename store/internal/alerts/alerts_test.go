package alerts_test

import (
	"testing"

	"surtido/internal/testenv"
	"surtido/store/internal/alerts"
	"surtido/store/internal/db"
	"surtido/store/model"
	"surtido/store/storetest"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestAlertsAreRaisedOncePerCauseAndGroupedUntilResolved(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	d, err := db.Open(t.Context(), c.URL, "test", 1)
	c.Must(err)
	defer d.Close()
	raise := func(all ...alerts.Alert) {
		c.Must(d.Transact(t.Context(), func(tx *db.Tx) error { return alerts.Raise(t.Context(), tx, all...) }))
	}
	from := func(login, device string) alerts.Alert {
		return alerts.Alert{Kind: model.AlertUnknownDevice, SessionID: c.As(login).SessionID, Device: device, Address: "192.0.2.7"}
	}
	want := func(groups, largest, told int64) {
		t.Helper()
		got := [3]int64{
			c.Number(`SELECT count(*) FROM alerts`), c.Number(`SELECT max(occurrences) FROM alerts`),
			c.Number(`SELECT count(*) FROM notices WHERE type = 'security.unknown_device' AND data->>'address' = '192.0.2.7'`),
		}
		if got != [3]int64{groups, largest, told} {
			t.Fatalf("alerts, largest group and notices are %v, want %d, %d and %d", got, groups, largest, told)
		}
	}

	first := from("vendor", "k1")
	raise(first, first, from("other", "k1"))
	raise(first)
	want(2, 1, 2)
	raise(from("vendor", "k1"), from("vendor", "k1"), from("vendor", "k2"), from("vendor", ""))
	want(4, 3, 6)
	c.Exec(`UPDATE alerts SET resolved_at = now(), verdict = 'intruder'`)
	raise(first, from("vendor", "k1"))
	want(5, 3, 7)
}
