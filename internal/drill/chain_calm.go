package drill

import (
	"context"
	"time"

	"surtido/internal/flow"
	"surtido/internal/standin"
)

// calm injects nothing, so any signal is a false alarm. It starts with no deadline learned.
func calm(ctx context.Context, t *trial) error {
	length := pick(t.options, 40*time.Second, time.Hour)
	alarms := t.count("orders with a false alarm", int(length.Hours()))
	alarms.Timed = true
	ending := t.ending()
	inStage := map[string]*Timing{}
	for _, stage := range stages {
		inStage[stage] = t.timing("in "+stage+", with its partner", Goal{})
	}
	whole := t.timing("order sent to received by logistics", Goal{})

	if err := flow.Sleep(ctx, length); err != nil {
		return err
	}
	orders := t.load.ordersSince(t.began)
	return spread(ctx, len(orders), ms, func(ctx context.Context, i int) error {
		id := orders[i].id
		ready, reached, err := ending.check(ctx, id)
		if alarms.check("order "+id, len(t.calls(standin.Stalled, id, "")) == 0); reached {
			whole.add("order "+id, orders[i].sent, ready.At)
			for _, stage := range stages {
				entered, left := timesAt(ready.Data.Order, stage)
				inStage[stage].add("order "+id, entered, left)
			}
		}
		return err
	})
}
