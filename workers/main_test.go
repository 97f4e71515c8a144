package workers_test

import (
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"surtido/internal/bus"
	"surtido/internal/private"
	"surtido/internal/testenv"
	"surtido/migrations"
	"surtido/store"
	"surtido/store/model"
	"surtido/store/storetest"
	"surtido/workers"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// site is a company with stand-ins for every outside system.
type site struct {
	*storetest.Company
	partner, logistics, alerts *testenv.Receiver
	redisURL                   string
	t                          *testing.T
}

func newSite(t *testing.T) *site {
	t.Helper()
	return newSiteAt(t, testenv.Database(t), testenv.Redis(t))
}

// newSiteOn is for tests that kill their servers.
func newSiteOn(t *testing.T, servers *private.Servers) *site {
	t.Helper()
	if err := migrations.Up(t.Context(), servers.DatabaseURL); err != nil {
		t.Fatal(err)
	}
	return newSiteAt(t, servers.DatabaseURL, servers.RedisURL)
}

func newSiteAt(t *testing.T, databaseURL, redisURL string) *site {
	t.Helper()
	s := &site{
		Company: storetest.OpenAt(t, databaseURL), t: t, redisURL: redisURL,
		partner: testenv.NewReceiver(t), logistics: testenv.NewReceiver(t), alerts: testenv.NewReceiver(t),
	}
	s.connect(s.Store)
	s.SetStock("LIM", "A", 1_000_000)
	return s
}

func (s *site) connect(to *store.Store) *bus.Bus {
	b, err := bus.Open(s.redisURL, to.Installation.ID)
	s.Must(err)
	s.t.Cleanup(b.Close)
	to.SetBus(b)
	return b
}

// start runs workers as a process of their own would: all roles unless the options name some.
func (s *site) start(options workers.Options) (stop func()) {
	s.t.Helper()
	var err error
	options.Store, err = store.Open(s.t.Context(), s.URL, store.ForRealData)
	s.Must(err)
	s.t.Cleanup(options.Store.Close)
	options.Bus, options.Secret = s.connect(options.Store), testenv.WebhookSecret
	options.LogisticsURL, options.AlertURL = s.logistics.URL, s.alerts.URL
	if options.Roles == nil {
		options.Roles = workers.Roles
	}
	running, err := workers.Start(s.t.Context(), options)
	s.Must(err)
	stop = sync.OnceFunc(running.Stop)
	s.t.Cleanup(stop)
	return stop
}

func (s *site) startWithPartner(stage model.Stage, deadline time.Duration) {
	s.t.Helper()
	s.start(workers.Options{Partners: map[model.Stage]string{stage: s.partner.URL}, Deadline: deadline})
}

var allRoles workers.Options

func only(roles ...string) workers.Options { return workers.Options{Roles: roles} }

func allRolesBut(role string) []string {
	return slices.DeleteFunc(slices.Clone(workers.Roles), func(r string) bool { return r == role })
}

func (s *site) place() *model.Order { return s.Place(s.As("vendor"), "T1", storetest.Units("A", 1)) }

func (s *site) await(order *model.Order, status model.Status) *model.Order {
	s.t.Helper()
	testenv.Eventually(s.t, "the order is "+string(status), func() bool { order = s.Order(order.ID); return order.Status() == status })
	return order
}

func (s *site) awaitNumber(want int64, sql string, args ...any) {
	s.t.Helper()
	testenv.Eventually(s.t, sql+" gives "+strconv.FormatInt(want, 10), func() bool { return s.Number(sql, args...) == want })
}

func (s *site) cancel(order *model.Order) {
	s.t.Helper()
	_, err := s.Orders.Cancel(s.t.Context(), s.As("vendor"), order.ID, "")
	s.Must(err)
}

func (s *site) wantAlert(callType string, order *model.Order, stage model.Stage, cause model.Cause) {
	s.t.Helper()
	calls := s.alerts.Await(1, callType)
	data := calls[0].Data
	if _, timed := data["stalled_ms"].(float64); !timed || slices.ContainsFunc(calls, func(c testenv.Call) bool { return c.ID != calls[0].ID }) ||
		calls[0].OrderID() != id(order) || data["stage"] != string(stage) || data["cause"] != string(cause) {
		s.t.Errorf("want one %s of order %d, %s, %s; got %+v", callType, order.ID, stage, cause, calls)
	}
}

func (s *site) wantNobodyPaged() {
	s.t.Helper()
	if n := s.Number(`SELECT count(*) FROM order_events WHERE kind IN ('stalled', 'escalated')`); n > 0 {
		s.t.Errorf("%d signals or escalations", n)
	}
}

func id(order *model.Order) string { return strconv.FormatInt(order.ID, 10) }

// hangUntil holds every call until released is closed, and then accepts it.
func hangUntil(released <-chan struct{}) testenv.Answer {
	return func(_ testenv.Call, gone <-chan struct{}) (int, string) {
		select {
		case <-released:
		case <-gone:
		}
		return http.StatusOK, ""
	}
}
