package flow

import (
	"context"
	"sync"
)

// Gatherer takes items that arrive together through one run. A lone item never waits for company.
type Gatherer[T any] struct {
	// Run begins after all of its set has arrived. No caller's leaving ends its context.
	Run func(ctx context.Context, set []T) error
	// Length says how many of the items that wait, at least one, make the next set.
	Length func(waiting []T) int

	// AtOnce is how many sets may run together.
	AtOnce  int
	mutex   sync.Mutex
	items   []T
	results []chan error
	runners int
}

// Join returns the error of the set that took the item.
func (g *Gatherer[T]) Join(ctx context.Context, item T) error {
	ctx = context.WithoutCancel(ctx)
	g.mutex.Lock()
	if g.runners < g.AtOnce {
		g.runners++
		g.mutex.Unlock()
		err := g.run(ctx, []T{item})
		if set, results := g.next(); set != nil {
			go g.drain(ctx, set, results)
		}
		return err
	}
	result := make(chan error, 1)
	g.items, g.results = append(g.items, item), append(g.results, result)
	g.mutex.Unlock()
	return <-result
}

func (g *Gatherer[T]) drain(ctx context.Context, set []T, results []chan error) {
	for ; set != nil; set, results = g.next() {
		err := g.run(ctx, set)
		for _, result := range results {
			result <- err
		}
	}
}

// next gives a runner its next set or, if nothing waits, ends it.
func (g *Gatherer[T]) next() (set []T, results []chan error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if len(g.items) == 0 {
		g.runners--
		return nil, nil
	}
	n := g.Length(g.items)
	set, results = g.items[:n:n], g.results[:n:n]
	g.items, g.results = g.items[n:], g.results[n:]
	return set, results
}

func (g *Gatherer[T]) run(ctx context.Context, set []T) error {
	return Recovering(func() error { return g.Run(ctx, set) })
}
