package workers_test

import (
	"net/http"
	"testing"

	"surtido/store/model"
	"surtido/store/shipping"
	"surtido/store/storetest"
	"surtido/workers"
)

func TestLogisticsHearsOfAnOrderThatShippedFirst(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	s.logistics.AnswerWith(http.StatusServiceUnavailable, "")
	s.start(workers.Options{})
	order := s.place()
	s.awaitNumber(1, `SELECT count(*) FROM outbox WHERE failing_since IS NOT NULL`)
	s.Exec(`UPDATE outbox SET failing_since = now() - interval '25 s' WHERE work = 'order.ready'`)
	s.awaitNumber(1, `SELECT count(*) FROM inbox_items WHERE closed_at IS NULL`)

	if s.Mark(order, shipping.Ship); s.Number(`SELECT count(*) FROM inbox_items WHERE closed_at IS NULL`) != 0 {
		t.Error("its item is still open")
	}
	s.awaitNumber(1, `SELECT count(*) FROM outbox WHERE work = 'order.ready.late' AND failing_since IS NOT NULL`)
	board, err := s.Shipping.Board(t.Context(), model.System, shipping.BoardQuery{WarehouseID: order.WarehouseID, View: shipping.Failed})
	if s.Must(err); board.Failed != 1 || len(board.Rows) != 1 || board.Rows[0].Failure != "HTTP 503" {
		t.Errorf("got %+v", board)
	}

	// Only sending it again can bring the next call forward.
	s.awaitNumber(1, `WITH put AS (UPDATE outbox SET due_at = now() + interval '1 hour' WHERE work = 'order.ready.late' AND claimed_by IS NULL RETURNING 1)
		SELECT count(*) FROM put`)
	s.logistics.AnswerWith(http.StatusOK, "")
	s.Mark(order, shipping.Resend)
	s.awaitNumber(0, `SELECT count(*) FROM outbox`)
	calls := s.logistics.Calls("order.ready")
	if last := calls[len(calls)-1]; last.ID != calls[0].ID || last.Data["order"].(map[string]any)["status"] != "shipped" || s.Order(order.ID).OwedToLogistics() {
		t.Errorf("got %+v", calls)
	}
	s.Verify()
}

func TestWithNoReceiverShippingEmptiesTheOutbox(t *testing.T) {
	t.Parallel()
	c := storetest.Open(t)
	queued := func(work model.Work) int64 { return c.Number(`SELECT count(*) FROM outbox WHERE work = $1`, work) }
	order := c.Mark(c.Ready("T1", storetest.Units("A", 1)), shipping.Ship, shipping.UndoShipping)
	if c.Run(c.Chain.DiscardLateOffers); queued(model.WorkOrderReady) != 1 {
		t.Error("an order that is ready again has lost its offer")
	}
	if c.Mark(order, shipping.Ship, shipping.HandOver); queued(model.WorkOrderReady)+queued(model.WorkLateOffer) != 0 {
		t.Error("an order that was handed over by hand is still on offer")
	}
	c.Mark(c.Ready("T1", storetest.Units("A", 1)), shipping.Ship)
	if c.Run(c.Chain.DiscardLateOffers); c.Number(`SELECT count(*) FROM outbox`) != 0 {
		t.Error("the outbox isn't empty")
	}
	c.Verify()
}
