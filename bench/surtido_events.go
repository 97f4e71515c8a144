package main

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/redis/go-redis/v9"
)

// readyWatcher follows Surtido's stream of events, to which `ready` is added after it commits.
// The peers are timed at the commit itself, so the hop through Redis counts against Surtido.
type readyWatcher struct {
	setup
	redis        *redis.Client
	installation string
	cancel       context.CancelFunc
	following    sync.WaitGroup

	mu sync.Mutex
	// The answer and the event may come in either order. Both maps are by Surtido's id.
	expected map[string]int64
	early    map[string]bool
}

func watchReady(ctx context.Context, s setup, installation string) (*readyWatcher, error) {
	options, err := redis.ParseURL(s.redisURL)
	if err != nil {
		return nil, err
	}
	w := &readyWatcher{
		setup: s, redis: redis.NewClient(options), installation: installation,
		expected: map[string]int64{}, early: map[string]bool{},
	}
	ctx, w.cancel = context.WithCancel(ctx)
	w.following.Go(func() {
		if err := w.follow(ctx); ctx.Err() == nil {
			s.fail(fmt.Errorf("reading events: %w", err))
		}
	})
	return w, nil
}

func (w *readyWatcher) follow(ctx context.Context) error {
	stream, after := "surtido:"+w.installation+":events", "0"
	for {
		read, err := w.redis.XRead(ctx, &redis.XReadArgs{Streams: []string{stream, after}, Block: 200 * time.Millisecond}).Result()
		if errors.Is(err, redis.Nil) {
			continue
		}
		if err != nil {
			return err
		}
		for _, event := range read[0].Messages {
			if after = event.ID; event.Values["kind"] == "ready" {
				w.arrive(fmt.Sprint(event.Values["order"]))
			}
		}
	}
}

// expect says which of the load's orders has this id in Surtido.
func (w *readyWatcher) expect(id string, order int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.early[id] {
		w.expected[id] = order
		return
	}
	delete(w.early, id)
	w.ready(order)
}

func (w *readyWatcher) arrive(id string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	order, answered := w.expected[id]
	if !answered {
		w.early[id] = true
		return
	}
	delete(w.expected, id)
	w.ready(order)
}

// stop also deletes the installation's keys, so that the next run finds Redis as this one did.
func (w *readyWatcher) stop() error {
	w.cancel()
	w.following.Wait()
	defer w.redis.Close()
	ctx := context.Background()
	keys, err := w.redis.Keys(ctx, "*"+w.installation+"*").Result()
	if err != nil || len(keys) == 0 {
		return err
	}
	return w.redis.Del(ctx, keys...).Err()
}
