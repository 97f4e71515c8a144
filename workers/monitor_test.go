package workers_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"

	"surtido/internal/testenv"
	"surtido/store/model"
	"surtido/store/monitor"
	"surtido/store/orders"
	"surtido/store/storetest"
	"surtido/workers"
)

func TestALostCommandIsSentAgain(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	order := s.place()
	s.RunStages(model.StageInvoicing)
	s.Exec(`DELETE FROM outbox WHERE work = 'stock'`)
	for range 3 { // Any number of monitors signal it once.
		s.start(only("monitor"))
	}
	s.start(allRoles)
	s.await(order, model.StatusReady)
	s.wantAlert("chain.stalled", order, model.StageStock, model.CauseOrderStuck)
	s.Verify()
}

func TestAStageThatKeepsFailingReachesAPerson(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	order := s.place()
	s.Exec(`UPDATE warehouses SET time_zone = 'Nowhere/Land'`)
	s.start(workers.Options{Deadline: shortDeadline})
	s.wantAlert("chain.escalated", order, model.StageInvoicing, model.CauseOrderStuck)
	s.awaitNumber(1, `SELECT count(*) FROM inbox_items WHERE reason LIKE '%Nowhere/Land%'`)
	s.Exec(`UPDATE warehouses SET time_zone = 'America/Lima'`)
	s.await(order, model.StatusReady)
}

func TestAnOrderWhoseLockIsHeldStillReachesAPerson(t *testing.T) {
	t.Parallel()
	for _, rows := range []string{"order_states", "outbox WHERE work = 'invoicing'"} {
		t.Run(rows, func(t *testing.T) {
			t.Parallel()
			s := newSite(t)
			frozen := s.place()
			release := s.Hold(`SELECT FROM ` + rows + ` FOR NO KEY UPDATE`)
			s.start(workers.Options{Deadline: time.Second})
			s.wantAlert("chain.escalated", frozen, model.StageInvoicing, model.CauseOrderStuck)
			s.await(s.place(), model.StatusReady)
			release()
			s.await(frozen, model.StatusReady)
			s.awaitNumber(1, `SELECT count(*) FROM inbox_items WHERE outcome = 'recovered'`)
			s.Verify()
		})
	}
}

func TestABurstEscalatesNothing(t *testing.T) {
	t.Parallel()
	const burst = 10_000
	s := newSite(t)
	s.placeMany(burst)
	s.Exec(`UPDATE outbox SET queued_at = queued_at - interval '1 minute'`) // They wait far longer than any deadline.
	s.start(workers.Options{Roles: allRolesBut("outbound")})
	testenv.Eventually(t, "all are ready", func() bool {
		time.Sleep(100 * time.Millisecond) // Counting them is work too.
		return s.Number(`SELECT count(*) FROM order_states WHERE status = 'ready'`) == burst
	})
	s.wantNobodyPaged()
	s.Verify()
}

func TestARollingRestartPagesNobody(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.start(workers.Options{Roles: allRolesBut("stock")})
	stop := s.start(only("stock"))
	s.await(s.place(), model.StatusReady)
	stop()
	order := s.place()
	s.awaitNumber(1, `SELECT count(*) FROM outbox WHERE work = 'stock' AND queued_at < now() - interval '1 s'`)
	s.start(only("stock"))
	s.await(order, model.StatusReady)
	s.wantNobodyPaged()
}

func TestADeadlineIsLearnedAndSurvivesARestart(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	deadline := func() time.Duration {
		stages, err := s.Monitor.Health(t.Context(), model.System)
		s.Must(err)
		return stages[0].Deadline
	}
	if cold := deadline(); cold != model.MaxDeadline {
		t.Errorf("from a cold start it is %v", cold)
	}
	for _, took := range []time.Duration{time.Millisecond, 2 * time.Millisecond, time.Millisecond, 20 * time.Second} {
		for range 10 {
			s.Monitor.NoteRun(model.StageInvoicing, false, took)
		}
		s.Must(s.Monitor.StoreRuns(t.Context()))
	}
	learned := deadline()
	s.start(allRoles)()
	s.start(allRoles)
	if learned != model.MinDeadline || deadline() != learned {
		t.Errorf("it was %v, and is %v after a restart", learned, deadline())
	}
}

func TestOrdersKeepMovingWhateverHappensToRedis(t *testing.T) {
	t.Parallel()
	servers := testenv.OwnRedis(t)
	s := newSiteAt(t, testenv.Database(t), servers.RedisURL)
	s.start(allRoles)
	options, err := redis.ParseURL(servers.RedisURL)
	s.Must(err)
	client := redis.NewClient(options)
	defer func() { _ = client.Close() }()

	s.await(s.place(), model.StatusReady)
	testenv.Eventually(t, "its events are in the stream", func() bool {
		return client.XLen(t.Context(), "surtido:"+s.Installation.ID+":events").Val() >= 5
	})
	s.Must(client.FlushAll(t.Context()).Err())
	s.await(s.place(), model.StatusReady)
	revive, err := servers.Redis.Kill(t.Context())
	s.Must(err)
	s.await(s.place(), model.StatusReady)
	s.Must(revive(t.Context()))
	s.await(s.place(), model.StatusReady)
	s.logistics.Await(4, "order.ready")
	s.wantNobodyPaged()
}

func (s *site) placeMany(n int) {
	s.t.Helper()
	requests := make([]orders.Request, n)
	for i := range requests {
		requests[i] = orders.Request{Shop: "T1", Reference: fmt.Sprint(i), Lines: []orders.Wanted{storetest.Units("A", 1)}}
	}
	_, err := s.Orders.Import(s.t.Context(), s.As("manager"), requests, false)
	s.Must(err)
}

func TestANewOrderWaitsItsTurnBehindAnOutagesBacklog(t *testing.T) {
	t.Parallel()
	const backlog = 200
	s := newSite(t)
	s.placeMany(backlog)
	s.Exec(`INSERT INTO outbox (work, subject_id, due_at) SELECT 'invoicing.escalate', id, 'infinity' FROM orders`) // already signalled
	order := s.place()
	// A stand-in for a slow worker: it is on record, and takes one set between sweeps.
	leave, err := s.Monitor.Attend(t.Context(), monitor.Duties{Works: []model.Work{model.StageInvoicing.Work()}, Deadline: time.Nanosecond})
	s.Must(err)
	defer leave()
	for range backlog / 64 {
		s.Must(s.Monitor.Sweep(t.Context()))
		_, err := s.Chain.Run(t.Context(), model.StageInvoicing)
		s.Must(err)
	}
	if s.Order(order.ID).Count(model.EventStalled, model.StageInvoicing) > 0 {
		t.Error("it was signalled while the queue moved")
	}
}

func TestAnImproperOrderThatSecurityLeavesReachesAPerson(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	vendor, manager := s.As("vendor"), s.As("manager")
	original := s.Place(vendor, "T1", storetest.Units("B", 90))
	s.Exec(`UPDATE users SET role = 'viewer' WHERE login = 'manager'`)
	improper, err := s.Orders.Amend(t.Context(), manager, "k", original.ID, []orders.Wanted{storetest.Units("B", 1)})
	s.Must(err)
	s.Place(vendor, "T1", storetest.Units("B", 90)) // Now the original can't be restored.
	s.Drain()
	s.Run(s.Security.React)
	s.Must(s.Security.CloseReversal(t.Context(), s.As("security"), improper.JournalID, "phoned the shop"))
	s.Exec(`SET LOCAL session_replication_role = replica; UPDATE order_events SET at = at - interval '25 s'`)
	s.start(allRoles)
	s.wantAlert("chain.escalated", improper, model.StageHandover, model.CauseHandoverStuck)
}
