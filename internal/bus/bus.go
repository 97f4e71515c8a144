// Package bus carries messages between Surtido's processes through Redis: doorbells, live updates,
// the revocation list and the event stream. Losing any of it loses time, never data.
package bus

import (
	"context"
	"crypto/rand"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"surtido/internal/flow"
	"surtido/store/model"
)

const (
	// Redis answers in microseconds. One that takes this long is treated as dead.
	patience   = 500 * time.Millisecond
	probeEvery = 250 * time.Millisecond
)

// Bus is one process's link to Redis. None of the calls that a commit makes on it wait for Redis.
type Bus struct {
	newClient func() *redis.Client
	client    *redis.Client
	tasks     *asynq.Client
	prefix    string // keeps installations apart in a shared Redis
	origin    string // tells this process's own messages from others'
	down      atomic.Bool

	closing context.Context
	close   context.CancelFunc
	running sync.WaitGroup

	mutex       sync.Mutex
	bells       map[model.Work]chan struct{}
	workers     map[model.Work]Worker
	subscribers []func([]string)
	outgoing    outgoing
	send        chan struct{}
}

// Open connects in the background: Redis need not be up.
func Open(url, installation string) (*Bus, error) {
	newClient, err := clientsOf(url)
	if err != nil {
		return nil, err
	}
	b := &Bus{
		newClient: newClient, prefix: "surtido:" + installation + ":", origin: rand.Text(),
		bells: map[model.Work]chan struct{}{}, workers: map[model.Work]Worker{}, send: make(chan struct{}, 1),
	}
	b.client = b.newClient()
	b.tasks = asynq.NewClientFromRedisClient(b.client)
	b.closing, b.close = context.WithCancel(context.Background())
	b.running.Go(b.probe)
	b.running.Go(b.forgetCrashedServers)
	b.running.Go(func() { b.serve(b.send, b.flush) })
	return b, nil
}

// Close sends what is still waiting, and disconnects.
func (b *Bus) Close() {
	b.mutex.Lock()
	b.close()
	b.mutex.Unlock()
	b.running.Wait()
	_ = b.client.Close()
}

// Healthy reports whether Redis answered the last time it was asked.
func (b *Bus) Healthy() bool { return !b.down.Load() }

// probe watches Redis. While it is dead or hanging, this process's own workers are called
// in place, and live pages are told to look for themselves.
func (b *Bus) probe() {
	ticker := time.NewTicker(probeEvery)
	defer ticker.Stop()
	b.running.Go(b.standIn)
	for {
		// A write, because a Redis that is full or has become a replica still answers PING.
		err := b.client.Set(b.closing, b.prefix+"probe", "", time.Minute).Err()
		if b.closing.Err() != nil {
			return
		}
		if wasDown := b.down.Swap(err != nil); err != nil && !wasDown {
			slog.Warn("Redis doesn't answer; carrying on without it", "error", err)
		} else if err == nil && wasDown {
			slog.Info("Redis is back")
			b.deliver(nil)
			flow.Signal(b.send)
		}
		select {
		case <-ticker.C:
		case <-b.closing.Done():
		}
	}
}

func (b *Bus) standIn() {
	ticker := time.NewTicker(probeEvery)
	defer ticker.Stop()
	for tick := 0; ; tick++ {
		select {
		case <-ticker.C:
		case <-b.closing.Done():
			return
		}
		if b.Healthy() {
			continue
		}
		b.mutex.Lock()
		for _, worker := range b.workers {
			worker.Wake()
		}
		b.mutex.Unlock()
		if tick%4 == 0 {
			b.deliver(nil)
		}
	}
}

// serve calls do after each signal, and once more if one is waiting when the bus closes.
func (b *Bus) serve(signals chan struct{}, do func()) {
	for {
		select {
		case <-signals:
			do()
		case <-b.closing.Done():
			if len(signals) > 0 {
				do()
			}
			return
		}
	}
}
