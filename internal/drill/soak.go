package drill

import (
	"context"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"

	"surtido/internal/bus"
	"surtido/internal/flow"
	"surtido/internal/visitor"
)

// Live pages opened each second, each for an order of its own.
const pageRate = 0.5

// soak adds live pages that come and go to the normal load, and samples what the installation holds.
func soak(ctx context.Context, t *trial) error {
	length, every := pick(t.options, 2*time.Minute, time.Hour), pick(t.options, 2*time.Second, 10*time.Second)
	warmUp := pick(t.options, 40*time.Second, 10*time.Minute)
	ending := t.ending()
	if err := t.fillStream(ctx); err != nil {
		return err
	}

	var pages sync.WaitGroup
	defer pages.Wait()
	soaking, stop := context.WithTimeout(ctx, length)
	defer stop()
	pages.Go(func() {
		t.arrivals(soaking, pageRate, t.load.recorded(ctx, func(ctx context.Context) error { return t.glanceAtOrder(ctx, soaking) }))
	})
	pages.Go(func() {
		for soaking.Err() == nil {
			open, closeConsole := context.WithTimeout(soaking, time.Minute)
			t.load.recorded(ctx, func(context.Context) error {
				_, err := t.openConsole(open)
				return unlessOver(open, err)
			})(time.Now())
			<-open.Done()
			closeConsole()
		}
	})

	taken := samples{}
	for wait := warmUp; flow.Sleep(soaking, wait) == nil; wait = every {
		if err := t.sample(ctx, taken); err != nil {
			return err
		}
	}
	pages.Wait()
	orders := t.load.ordersSince(t.began)
	t.note("%d orders and %d sign-ins in %s. Below, the medians of the first and the last third of the time after a warm-up of %s.",
		len(orders), len(t.load.signInsSince(t.began)), length, warmUp)
	taken.judge(t)
	return spread(ctx, len(orders), ms, func(ctx context.Context, i int) error {
		_, _, err := ending.check(ctx, orders[i].id)
		return err
	})
}

// glanceAtOrder places an order and watches it for a while. Its phone then leaves without a goodbye.
func (r *rig) glanceAtOrder(ctx, soaking context.Context) error {
	s := r.load.recentSession()
	id, err := r.load.placeFrom(ctx, s, visitor.NewKey(), r.load.anyLines())
	if err != nil {
		return err
	}
	watching, leave := context.WithCancel(soaking)
	time.AfterFunc(r.between(2*time.Second, 20*time.Second), leave)
	return unlessOver(watching, s.Watch(watching, "/orders/"+id+"/live", func([]byte) {}))
}

func unlessOver(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// fillStream brings the event stream to its cap, as a day's orders would. Until then it is meant to grow.
func (r *rig) fillStream(ctx context.Context) error {
	var installation string
	if err := r.db.QueryRow(ctx, `SELECT id::text FROM installation`).Scan(&installation); err != nil {
		return err
	}
	event := &redis.XAddArgs{Stream: "surtido:" + installation + ":events", Values: []any{"order", 1000, "kind", "stage_done", "stage", "invoicing"}}
	const lot = 1000
	for range bus.StreamLength / lot {
		pipe := r.redis.Pipeline()
		for range lot {
			pipe.XAdd(ctx, event)
		}
		if _, err := pipe.Exec(ctx); err != nil {
			return err
		}
	}
	return nil
}
