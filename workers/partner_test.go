package workers_test

import (
	"net/http"
	"testing"
	"time"

	"surtido/internal/testenv"
	"surtido/store/model"
	"surtido/store/support"
	"surtido/workers"
)

const shortDeadline = 300 * time.Millisecond

func TestEachStageAsksItsPartnerAndUndoesOnCancellation(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.partner.Answer(func(call testenv.Call, _ <-chan struct{}) (int, string) {
		return http.StatusCreated, map[any]string{"invoicing": `{"reference": "CUFE-1"}`, "stock": `{"reference": 9007199254740993}`, "dispatch": "OK"}[call.Data["stage"]]
	})
	url := s.partner.URL
	s.start(workers.Options{Partners: map[model.Stage]string{model.StageInvoicing: url, model.StageStock: url, model.StageDispatch: url}})
	order := s.await(s.place(), model.StatusReady)
	if wire := order.Wire(); !wire.Invoice.Fiscal || wire.Invoice.Reference != "CUFE-1" || wire.Stages[1].Reference != "9007199254740993" {
		t.Errorf("got %+v", wire)
	}
	s.cancel(order)
	s.partner.Await(3, "stage.undo")
	keys := map[string]bool{}
	for _, call := range s.partner.Calls() {
		keys[call.IdempotencyKey] = true
	}
	if len(keys) != 6 {
		t.Errorf("want a key for each run and each undo: %v", keys)
	}
	s.Verify()
}

func TestOneResumeLiftsAFreeze(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	released := make(chan struct{})
	s.partner.Answer(func(call testenv.Call, gone <-chan struct{}) (int, string) {
		if call.Data["attempt"] == 1.0 {
			return hangUntil(released)(call, gone)
		}
		return http.StatusOK, ""
	})
	s.startWithPartner(model.StageStock, shortDeadline)
	order := s.await(s.place(), model.StatusReady)
	close(released) // The first attempt's late yes must change nothing.

	s.wantAlert("chain.stalled", order, model.StageStock, model.CauseOrderStuck)
	s.awaitNumber(0, `SELECT count(*) FROM outbox`)
	if runs := s.partner.Calls(); len(runs) != 2 || runs[0].IdempotencyKey != runs[1].IdempotencyKey {
		t.Errorf("got %+v", runs)
	}
	s.Verify()
}

func TestAFrozenOrderReachesTheInboxAndDelaysNoOther(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	released := make(chan struct{})
	s.partner.Answer(hangUntil(released))
	s.startWithPartner(model.StageInvoicing, shortDeadline)
	frozen := s.place()
	s.wantAlert("chain.escalated", frozen, model.StageInvoicing, model.CauseOrderStuck)
	s.wantAlert("chain.stalled", frozen, model.StageInvoicing, model.CauseOrderStuck)
	if status, runs := s.Order(frozen.ID).Status(), s.partner.Calls(); status != model.StatusInReview || len(runs) != 2 {
		t.Errorf("%s after %d calls", status, len(runs))
	}

	s.partner.AnswerWith(http.StatusOK, "")
	s.await(s.place(), model.StatusReady)

	// The partner never answered, but may have acted. Its late yes can't revive the order.
	s.cancel(frozen)
	if undo := s.partner.Await(1, "stage.undo"); undo[0].OrderID() != id(frozen) {
		t.Errorf("got %+v", undo)
	}
	close(released)
	s.awaitNumber(0, `SELECT count(*) FROM outbox`)
	if order := s.Order(frozen.ID); order.Status() != model.StatusCancelled || order.Escalated || len(order.Documents) > 0 {
		t.Errorf("got %+v", order.Wire())
	}
	s.Verify()
}

func TestAFailedCallIsRetriedQuietlyUntilSomeoneClaimsIt(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.partner.AnswerWith(http.StatusTooManyRequests, "")
	s.startWithPartner(model.StageDispatch, shortDeadline)
	unclaimed, claimed := s.place(), s.place()
	s.alerts.Await(2, "chain.escalated")
	s.Must(s.Support.Act(t.Context(), s.As("support"), support.Target{OrderID: claimed.ID, Version: 1}, support.Command{Action: support.Claim}))

	s.partner.AnswerWith(http.StatusOK, "")
	s.Exec(`UPDATE outbox SET due_at = due_at - interval '10 s' WHERE work = 'dispatch'`)
	s.await(unclaimed, model.StatusReady)
	s.awaitNumber(1, `SELECT count(*) FROM outbox WHERE work = 'dispatch' AND due_at > now()`)
	if status, runs := s.Order(claimed.ID).Status(), s.partner.Calls(); status != model.StatusInReview || len(runs) != 5 {
		t.Errorf("the claimed order is %s after %d calls", status, len(runs))
	}
	if n := s.Number(`SELECT count(*) FROM order_events WHERE kind = 'stalled'`); n != 2 {
		t.Errorf("%d signals", n)
	}
}

func TestARefusalGoesStraightToAPerson(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.partner.AnswerWith(http.StatusUnprocessableEntity, `{"reason": "RUC no válido\u0000"}`)
	s.startWithPartner(model.StageInvoicing, 0)
	order := s.place()
	s.wantAlert("chain.escalated", order, model.StageInvoicing, model.CauseRefused)
	if n := s.Number(`SELECT count(*) FROM inbox_items WHERE reason LIKE 'RUC no válido%'`); n != 1 || len(s.partner.Calls()) != 1 {
		t.Errorf("%d items after %d calls", n, len(s.partner.Calls()))
	}

	// A resume that crossed with the refusal asks nothing; a person's retry does.
	s.partner.AnswerWith(http.StatusOK, "")
	s.Exec(`INSERT INTO outbox (work, subject_id) VALUES ('invoicing', $1)`, order.ID)
	s.awaitNumber(0, `SELECT count(*) FROM outbox WHERE work = 'invoicing'`)
	if len(s.partner.Calls()) != 1 {
		t.Error("the partner was asked again by nobody")
	}
	s.Must(s.Support.Act(t.Context(), s.As("support"), support.Target{OrderID: order.ID, Version: 1}, support.Command{Action: support.Retry}))
	s.await(order, model.StatusReady)
	if runs := s.partner.Calls(); runs[0].IdempotencyKey == runs[1].IdempotencyKey {
		t.Error("the partner would replay its refusal")
	}
	s.Verify()
}
