package workers_test

import (
	"net/http"
	"testing"

	"surtido/internal/testenv"
	"surtido/store/model"
	"surtido/workers"
)

func TestHandoverIsRepeatedUntilAccepted(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	statuses := make(chan int, 3)
	statuses <- http.StatusFound
	statuses <- http.StatusBadRequest
	statuses <- http.StatusNoContent
	s.logistics.Answer(func(testenv.Call, <-chan struct{}) (int, string) { return <-statuses, "" })
	s.start(allRoles)
	order := s.place()

	calls := s.logistics.Await(3, "order.ready")
	sent := calls[2].Data["order"].(map[string]any)
	if calls[0].ID != calls[2].ID || sent["id"] != id(order) || sent["status"] != "ready" || sent["dispatch_number"] != "D-LIM-000001" {
		t.Errorf("got %+v", calls)
	}
	s.awaitNumber(0, `SELECT count(*) FROM outbox`)
	s.Verify()
}

func TestCancellationNeverOvertakesTheOffer(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	released := make(chan struct{})
	s.logistics.Answer(hangUntil(released))
	s.start(allRoles)
	offered := s.place()
	s.logistics.Await(1, "order.ready")
	s.cancel(offered)

	s.awaitNumber(1, `SELECT count(*) FROM outbox WHERE work = 'order.cancelled' AND due_at > queued_at + interval '150 ms'`)
	if early := s.logistics.Calls("order.cancelled"); len(early) > 0 {
		t.Fatal("the cancellation was sent while the offer was on its way")
	}
	close(released)
	s.logistics.Await(1, "order.cancelled")
	s.awaitNumber(0, `SELECT count(*) FROM outbox`)
	if calls := s.logistics.Calls(); len(calls) != 2 || calls[0].ID == calls[1].ID {
		t.Errorf("got %+v", calls)
	}
}

func TestLogisticsNeverHearsOfAnOrderCancelledBeforeItsOffer(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	cancelled, kept := s.place(), s.place()
	s.Drain()
	s.cancel(cancelled)
	s.start(allRoles)
	s.awaitNumber(0, `SELECT count(*) FROM outbox`)
	if calls := s.logistics.Calls(); len(calls) != 1 || calls[0].OrderID() != id(kept) {
		t.Errorf("got %+v", calls)
	}
}

func TestAHandoverThatDoesNotHappenReachesAPerson(t *testing.T) {
	t.Parallel()
	t.Run("logistics doesn't accept", func(t *testing.T) {
		t.Parallel()
		s := newSite(t)
		s.logistics.AnswerWith(http.StatusServiceUnavailable, "")
		s.start(allRoles)
		order := s.place()
		s.awaitNumber(1, `SELECT count(*) FROM outbox WHERE failing_since IS NOT NULL`)
		s.Exec(`UPDATE outbox SET failing_since = now() - interval '25 s' WHERE work = 'order.ready'`)
		s.wantAlert("chain.escalated", order, model.StageHandover, model.CauseHandoverStuck)

		s.logistics.AnswerWith(http.StatusOK, "")
		s.awaitNumber(1, `SELECT count(*) FROM inbox_items WHERE outcome = 'recovered'`)
		s.Verify()
	})
	t.Run("the detector gives no verdict", func(t *testing.T) {
		t.Parallel()
		s := newSite(t)
		order := s.place()
		s.RunStages(model.Stages...)
		s.Exec(`SET LOCAL session_replication_role = replica; UPDATE order_events SET at = at - interval '25 s'`)
		s.start(workers.Options{Roles: allRolesBut("security")})
		s.wantAlert("chain.escalated", order, model.StageHandover, model.CauseHandoverStuck)

		s.start(only("security"))
		s.logistics.Await(1, "order.ready")
		s.awaitNumber(1, `SELECT count(*) FROM inbox_items WHERE outcome = 'recovered'`)
		s.Verify()
	})
}
