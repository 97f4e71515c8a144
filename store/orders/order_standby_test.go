package orders_test

import (
	"sync/atomic"
	"testing"

	"golang.org/x/sync/errgroup"

	"surtido/internal/testenv"
	"surtido/migrations"
	"surtido/store/orders"
	"surtido/store/storetest"
)

func TestARepeatedOrderIsNotAcknowledgedWithoutTheSynchronousStandby(t *testing.T) {
	t.Parallel()
	url := testenv.OwnServers(t).DatabaseURL
	if err := migrations.Up(t.Context(), url); err != nil {
		t.Fatal(err)
	}
	c := storetest.OpenAt(t, url)
	c.SetStock("LIM", "A", 1)
	vendor := c.As("vendor")
	place := func() error {
		_, err := c.Orders.Place(t.Context(), vendor, "once", orders.Request{Shop: "T1", Lines: []orders.Wanted{storetest.Units("A", 1)}})
		return err
	}
	waitFor := func(standby string) {
		c.Exec(`ALTER SYSTEM SET synchronous_standby_names = '` + standby + `'`)
		c.Exec(`SELECT pg_reload_conf()`)
	}
	c.Must(place())

	waitFor("absent")
	var repeats errgroup.Group
	var enough atomic.Bool
	repeats.Go(func() (err error) {
		for err == nil && !enough.Load() { // The setting takes a moment to apply.
			err = place()
		}
		return err
	})
	testenv.Eventually(t, "a repeat waits for the standby", func() bool {
		return c.Number(`SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'SyncRep' AND backend_type = 'client backend'`) == 1
	})
	enough.Store(true)
	waitFor("")
	c.Must(repeats.Wait())
}
