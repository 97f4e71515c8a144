package tryit

import (
	"context"
	"time"

	"surtido/internal/standin"
	"surtido/store/model"
)

// mendedAfter leaves time to look at the item in the inbox before it can close by itself.
const mendedAfter = time.Minute

// freeze has the partner lose an order. The one resume finishes it.
func (r *run) freeze(ctx context.Context) error {
	b, order, signal, err := r.stall(ctx, "try.step.frozen", func(shop string) {
		r.Outside.Lose(string(model.StageDispatch), shop).Lift()
	})
	if err != nil {
		return err
	}
	err = until(ctx, func() (_ bool, err error) {
		order, err = b.Order(ctx, order.ID)
		return order.Status == model.StatusReady, err
	})
	if err != nil {
		return err
	}
	r.show(Step{Key: "try.step.resumed", Took: order.Stages[len(order.Stages)-1].DoneAt.Sub(signal.Timestamp), Path: "/orders/" + order.ID})
	return nil
}

// fail has the partner fail on the resume too, so the order goes to a person.
func (r *run) fail(ctx context.Context) error {
	_, order, signal, err := r.stall(ctx, "try.step.failing", func(shop string) {
		time.AfterFunc(mendedAfter, r.Outside.Fail(string(model.StageDispatch), shop).Lift)
	})
	if err != nil {
		return err
	}
	escalation, err := r.awaitAlert(ctx, standin.Escalated, order.ID)
	if err != nil {
		return err
	}
	r.show(Step{Key: "try.step.escalated", Took: escalation.At.Sub(signal.Timestamp), Path: "/inbox/orders/" + order.ID})
	return nil
}

// stall places an order that the fault catches, and waits for its signal.
func (r *run) stall(ctx context.Context, key string, arm func(shop string)) (b buyer, order model.OrderJSON, signal standin.Call, err error) {
	if b, err = r.newBuyer(ctx); err != nil {
		return b, order, signal, err
	}
	arm(b.shop)
	if order, err = b.order(ctx); err != nil {
		return b, order, signal, err
	}
	r.show(Step{Key: key, Args: map[string]any{"Number": order.Number}, Path: "/chain"})
	if signal, err = r.awaitAlert(ctx, standin.Stalled, order.ID); err == nil {
		r.show(Step{Key: "try.step.signalled", Took: signal.At.Sub(order.PlacedAt)})
	}
	return b, order, signal, err
}
