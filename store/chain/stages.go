// Package chain takes orders through invoicing, stock deduction and dispatch validation to logistics,
// and back again when they are cancelled.
package chain

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
	"surtido/store/stock"
)

// Chain runs the stages.
type Chain struct {
	db           *db.DB
	installation string
	timed        Timer
}

// Timer hears how long each run of a stage took, with or without a partner.
type Timer func(stage model.Stage, partner bool, took time.Duration)

// New makes a Chain. The installation's id makes its calls' keys unique at a partner.
func New(d *db.DB, installation string, timed Timer) *Chain { return &Chain{d, installation, timed} }

// A step is what a stage supplies; the runner does the rest. Its functions get locked orders.
type step struct {
	reads orderlog.Parts
	// check queues its reads. After the next flush, its result gives the message key of an order's refusal, if it must not pass.
	check  func(tx *db.Tx, ids []int64) (refusal func(*model.Order) string)
	effect func(ctx context.Context, tx *db.Tx, orders []*model.Order, references map[int64]string) error
	// inverse may count on the order's stock being locked.
	inverse func(ctx context.Context, tx *db.Tx, order *model.Order) error
}

// refusals is the step's check. A step that has none passes every order.
func (s step) refusals(tx *db.Tx, ids []int64) func(*model.Order) string {
	if s.check == nil {
		return func(*model.Order) string { return "" }
	}
	return s.check(tx, ids)
}

var steps = map[model.Stage]step{
	model.StageInvoicing: {
		effect: issuing(model.Invoice),
		inverse: func(ctx context.Context, tx *db.Tx, order *model.Order) error {
			return issuing(model.CreditNote)(ctx, tx, []*model.Order{order}, nil)
		},
	},
	model.StageStock: {
		reads: orderlog.Lines,
		effect: func(_ context.Context, tx *db.Tx, orders []*model.Order, _ map[int64]string) error {
			movements := stock.ForOrders(stock.Deducted, orders...)
			stock.Hold(tx, stock.Items(movements))
			stock.Move(tx, movements)
			return nil
		},
		inverse: func(_ context.Context, tx *db.Tx, order *model.Order) error {
			stock.Move(tx, stock.ForOrders(stock.PutBack, order))
			return nil
		},
	},
	model.StageDispatch: {
		check:  checkDispatch,
		effect: issuing(model.DispatchOrder),
		// The runner's "stage undone" event is what voids a dispatch order.
		inverse: func(context.Context, *db.Tx, *model.Order) error { return nil },
	},
}

func checkDispatch(tx *db.Tx, ids []int64) func(*model.Order) string {
	type facts struct {
		ID                 int64
		Invoiced, Deducted bool
	}
	known := db.Index(tx, func(f facts) int64 { return f.ID }, `
		SELECT id, (SELECT count(*) = 1 FROM documents WHERE order_id = o.id AND kind = 'invoice'),
			NOT EXISTS (
				SELECT FROM (
					SELECT product_id, units FROM order_lines WHERE order_id = o.id
					UNION ALL SELECT product_id, on_hand FROM stock_movements WHERE order_id = o.id AND on_hand <> 0) owed
				GROUP BY product_id HAVING sum(units) <> 0)
		FROM unnest($1::bigint[]) o (id)`, ids)
	return func(order *model.Order) string {
		switch facts := known[order.ID]; {
		case !facts.Invoiced:
			return "refusal.no_invoice"
		case !facts.Deducted:
			return "refusal.deduction_differs"
		case order.ShopBlocked:
			return "refusal.shop_blocked"
		}
		return ""
	}
}
