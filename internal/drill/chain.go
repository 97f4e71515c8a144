package drill

import (
	"context"
	"fmt"
	"slices"
	"time"

	"surtido/internal/standin"
	"surtido/internal/visitor"
	"surtido/store/model"
)

// calls returns the calls of a type about an order, at a stage unless that is empty.
func (r *rig) calls(kind, orderID, stage string) []standin.Call {
	return slices.DeleteFunc(r.outside.Calls(kind, orderID), func(c standin.Call) bool { return stage != "" && c.Data.Stage != stage })
}

// awaitCall waits for the first of those calls.
func (r *rig) awaitCall(ctx context.Context, kind, orderID, stage string) (standin.Call, bool) {
	if !await(ctx, func() bool { return len(r.calls(kind, orderID, stage)) > 0 }) {
		return standin.Call{}, false
	}
	return r.calls(kind, orderID, stage)[0], true
}

// stuckOrder is an order that a stage's partner has in hand and won't answer for.
type stuckOrder struct {
	*standin.Fault
	id, stage string
	// since is when the partner got it.
	since time.Time
}

// stick places an order for a shop of its own, and returns once the fault has caught it.
func (r *rig) stick(ctx context.Context, stage string, fault func(stage, shop string) *standin.Fault) (stuckOrder, error) {
	shop := r.takeVendor()
	stuck := stuckOrder{Fault: fault(stage, shop), stage: stage}
	var err error
	if stuck.id, err = r.placeFor(ctx, shop); err != nil {
		return stuck, err
	}
	call, reached := r.awaitCall(ctx, standin.StageRun, stuck.id, stage)
	if stuck.since = call.At; !reached {
		return stuck, fmt.Errorf("order %s never reached the %s partner", stuck.id, stage)
	}
	return stuck, nil
}

func (r *rig) placeFor(ctx context.Context, shop string) (id string, err error) {
	order, err := r.admin.Place(ctx, visitor.NewKey(), shop, visitor.Line{SKU: r.load.anyProduct(), Units: 2})
	return order.ID, err
}

// signalledOnce reports whether the order was signalled at the stage exactly once, with one of those causes.
func (r *rig) signalledOnce(orderID, stage string, causes ...model.Cause) bool {
	signals := r.calls(standin.Stalled, orderID, stage)
	return standin.Distinct(signals) == 1 && slices.Contains(causes, model.Cause(signals[0].Data.Cause))
}

// timesAt gives when a finished order entered a stage and when it left.
func timesAt(order model.OrderJSON, stage string) (entered, left time.Time) {
	left = order.PlacedAt
	for _, s := range order.Stages {
		if entered, left = left, s.DoneAt; string(s.Stage) == stage {
			break
		}
	}
	return entered, left
}

// ending is what every order of a chain drill must come to.
type ending struct {
	*rig
	lost, duplicated *Count
}

func (t *trial) ending() ending {
	return ending{t.rig, t.count("orders that never reached logistics", 0), t.count("orders with a repeated or missing effect", 0)}
}

// check waits for the order to reach logistics, and counts its effects.
func (e ending) check(ctx context.Context, orderID string) (ready standin.Call, reached bool, err error) {
	ready, reached = e.awaitCall(ctx, standin.OrderReady, orderID, "")
	if e.lost.check("order "+orderID, reached); !reached {
		return ready, false, nil
	}
	once, err := e.hadEachEffectOnce(ctx, orderID)
	e.duplicated.check("order "+orderID, once)
	return ready, true, err
}

// hadEachEffectOnce looks at the books, and at what the outside systems were told: a repeat must carry the same id.
func (r *rig) hadEachEffectOnce(ctx context.Context, orderID string) (once bool, err error) {
	err = r.db.QueryRow(ctx, `
		SELECT (SELECT count(*) FILTER (WHERE kind = 'invoice') = 1 AND count(*) FILTER (WHERE kind = 'dispatch_order') = 1
				FROM documents WHERE order_id = o.id)
			AND (SELECT -sum(on_hand) FROM stock_movements WHERE order_id = o.id AND on_hand <> 0)
				IS NOT DISTINCT FROM (SELECT sum(units) FROM order_lines WHERE order_id = o.id)
		FROM (SELECT $1::text::bigint) o (id)`, orderID).Scan(&once)
	for _, stage := range stages {
		once = once && standin.Distinct(r.calls(standin.StageRun, orderID, stage)) == 1
	}
	return once && standin.Distinct(r.calls(standin.OrderReady, orderID, "")) == 1, err
}
