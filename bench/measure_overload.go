package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
)

// Each of the crowd orders again as soon as it is answered, whether or not the chain keeps up.
const crowd = 4000

// overload offers far more than the machine can take, and then one order by itself.
func overload(ctx context.Context, t *trial) ([]figure, error) {
	var mu sync.Mutex
	var refusals []time.Duration
	err := t.run(ctx, t.chain, func(ctx context.Context, c chain) error {
		group, ctx := errgroup.WithContext(ctx)
		for range crowd {
			group.Go(func() error {
				err := sleep(ctx, rand.N(t.warmup+1))
				for err == nil && time.Now().Before(t.until) {
					began := time.Now()
					err = t.place(ctx, c, func() {})
					if busy, refused := errors.AsType[busyError](err); refused {
						mu.Lock()
						refusals = append(refusals, time.Since(began))
						mu.Unlock()
						err = sleep(ctx, min(busy.retryAfter+rand.N(busy.retryAfter), time.Until(t.until)))
					}
				}
				return err
			})
		}
		return group.Wait()
	})
	if err != nil {
		return nil, err
	}
	drained := time.Since(t.until)
	if len(refusals) == 0 {
		return nil, errors.New("nothing was refused, so this was no overload")
	}
	began := time.Now()
	if err := errors.Join(t.place(ctx, t.chain, func() {}), await(ctx, func() bool { return t.pending() == 0 })); err != nil {
		return nil, err
	}
	afterwards := time.Since(began)

	var stalls int
	if err := t.surtido().queryRow(ctx, `SELECT (SELECT count(*) FROM inbox_items) + count(*) FROM order_events WHERE kind = 'stalled'`, &stalls); err != nil {
		return nil, err
	}
	if stalls > 0 {
		return nil, fmt.Errorf("%d signals and escalations", stalls)
	}
	return []figure{
		{"Orders/s under overload", t.perSecond()},
		{"p99 ms to ready under overload", milliseconds(t.latencies, 0.99)},
		{"Median ms to a 503", milliseconds(refusals, 0.5)},
		{"p99 ms to a 503", milliseconds(refusals, 0.99)},
		{"ms to drain when the crowd leaves", drained.Seconds() * 1000},
		{"ms to ready for the next order", afterwards.Seconds() * 1000},
	}, nil
}
