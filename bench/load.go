package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// load places orders, and times each from just before it is placed until it is known to be ready.
type load struct {
	options
	order func(id int64) order
	// drawn counts the orders that were asked for, and placed those that were accepted.
	drawn, placed atomic.Int64

	mu sync.Mutex
	// from and until bound the measured time.
	from, until time.Time
	inFlight    map[int64]flight
	// finished counts the orders that became ready in the measured time.
	finished int
	// latencies are those of the orders placed in it, however late they became ready.
	latencies []time.Duration
}

type flight struct {
	began time.Time
	land  func()
}

// arrivals places orders until the measured time is over.
type arrivals func(context.Context, chain) error

func newLoad(o options) *load {
	return &load{options: o, order: newOrder, inFlight: map[int64]flight{}}
}

// run returns once every order is ready.
func (l *load) run(ctx context.Context, c chain, arrive arrivals) error {
	l.from = time.Now().Add(l.warmup)
	l.until = l.from.Add(l.duration)
	ctx, cancel := context.WithDeadline(ctx, l.until.Add(patience))
	defer cancel()
	err := arrive(ctx, c)
	if err == nil {
		err = await(ctx, func() bool { return l.pending() == 0 })
	}
	if err != nil {
		return fmt.Errorf("%d of %d orders are not ready: %w", l.pending(), l.placed.Load(), err)
	}
	if len(l.latencies) == 0 {
		return errors.New("no order was placed in the measured time")
	}
	return nil
}

func (l *load) perSecond() float64 { return float64(l.finished) / l.duration.Seconds() }

// saturating places as fast as the chain finishes: only so many orders may be placed but not ready.
func (l *load) saturating(placers, window int) arrivals {
	return func(ctx context.Context, c chain) error {
		slots := make(chan struct{}, window)
		group, ctx := errgroup.WithContext(ctx)
		for range placers {
			group.Go(func() error {
				for time.Now().Before(l.until) {
					select {
					case slots <- struct{}{}:
					case <-ctx.Done():
						return ctx.Err()
					}
					if err := l.place(ctx, c, func() { <-slots }); err != nil {
						return err
					}
				}
				return nil
			})
		}
		return group.Wait()
	}
}

// atRandom places at seeded Poisson times, without waiting for the orders before.
func (l *load) atRandom(ctx context.Context, c chain) error {
	group, ctx := errgroup.WithContext(ctx)
	random := rand.New(rand.NewPCG(1, 2))
	for at := time.Now(); at.Before(l.until); at = at.Add(time.Duration(random.ExpFloat64() / l.rate * float64(time.Second))) {
		if err := sleep(ctx, time.Until(at)); err != nil {
			return errors.Join(group.Wait(), err)
		}
		group.Go(func() error { return l.place(ctx, c, func() {}) })
	}
	return group.Wait()
}

func (l *load) place(ctx context.Context, c chain, land func()) error {
	o := l.order(l.drawn.Add(1))
	l.mu.Lock()
	l.inFlight[o.ID] = flight{began: time.Now(), land: land}
	l.mu.Unlock()
	if err := c.place(ctx, o); err != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.inFlight, o.ID)
		return err
	}
	l.placed.Add(1)
	return nil
}

func (l *load) ready(id int64) {
	now := time.Now()
	l.mu.Lock()
	defer l.mu.Unlock()
	flight, first := l.inFlight[id]
	if !first {
		return
	}
	delete(l.inFlight, id)
	flight.land()
	if l.isMeasured(now) {
		l.finished++
	}
	if l.isMeasured(flight.began) {
		l.latencies = append(l.latencies, now.Sub(flight.began))
	}
}

func (l *load) isMeasured(at time.Time) bool { return at.After(l.from) && at.Before(l.until) }

func (l *load) pending() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.inFlight)
}

const patience = time.Minute

func await(ctx context.Context, done func() bool) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for !done() {
		if err := sleep(ctx, time.Millisecond); err != nil {
			return err
		}
	}
	return nil
}

func sleep(ctx context.Context, duration time.Duration) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(duration):
		return nil
	}
}
