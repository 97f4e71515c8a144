package bus

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"surtido/internal/flow"
	"surtido/store/model"
)

const (
	// StreamLength is about how many events the stream keeps.
	StreamLength = 100_000
	// The session's row refuses it for ever; the list only makes the first cut quick.
	revocationLife = 15 * time.Minute
	revocationWait = 50 * time.Millisecond
)

// outgoing gathers messages while the previous lot is on its way.
type outgoing struct {
	topics  []string
	revoked []int64
	events  []model.Event
	dropped bool // other processes have missed something
}

// Publish tells the subscribers of every process.
func (b *Bus) Publish(topics ...string) {
	b.deliver(topics)
	b.queue(func(o *outgoing) { o.topics = append(o.topics, topics...) })
}

// Revoke puts sessions on the revocation list, and publishes their end.
func (b *Bus) Revoke(sessionIDs ...int64) {
	b.queue(func(o *outgoing) { o.revoked = append(o.revoked, sessionIDs...) })
	topics := make([]string, len(sessionIDs))
	for i, id := range sessionIDs {
		topics[i] = model.SessionTopic(id)
	}
	b.Publish(topics...)
}

// Revoked consults the revocation list. It can only refuse: false may just mean that Redis didn't say.
func (b *Bus) Revoked(ctx context.Context, sessionID int64) bool {
	if !b.Healthy() {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, revocationWait)
	defer cancel()
	return b.client.Exists(ctx, b.revocationKey(sessionID)).Val() > 0
}

func (b *Bus) revocationKey(sessionID int64) string {
	return b.prefix + "revoked:" + strconv.FormatInt(sessionID, 10)
}

// Stream adds order events to the capped Redis Stream.
func (b *Bus) Stream(events ...model.Event) {
	b.queue(func(o *outgoing) { o.events = append(o.events, events...) })
}

func (b *Bus) queue(add func(*outgoing)) {
	b.mutex.Lock()
	add(&b.outgoing)
	b.mutex.Unlock()
	flow.Signal(b.send)
}

func (b *Bus) flush() {
	b.mutex.Lock()
	lot := b.outgoing
	b.outgoing = outgoing{}
	b.mutex.Unlock()
	if !b.Healthy() || b.write(lot) != nil {
		b.mutex.Lock()
		b.outgoing.dropped = true
		b.mutex.Unlock()
	}
}

func (b *Bus) write(lot outgoing) error {
	ctx := context.Background()
	_, err := b.client.Pipelined(ctx, func(pipe redis.Pipeliner) error {
		for _, id := range lot.revoked {
			pipe.Set(ctx, b.revocationKey(id), "", revocationLife)
		}
		if lot.dropped {
			lot.topics = []string{model.TopicEverything}
		}
		if len(lot.topics) > 0 {
			slices.Sort(lot.topics)
			pipe.Publish(ctx, b.prefix+"live", b.origin+"\n"+strings.Join(slices.Compact(lot.topics), "\n"))
		}
		for _, e := range lot.events {
			pipe.XAdd(ctx, &redis.XAddArgs{
				Stream: b.prefix + "events", Values: []any{"order", e.OrderID, "kind", string(e.Kind), "stage", string(e.Stage)},
			})
		}
		if len(lot.events) > 0 {
			pipe.XTrimMaxLenApprox(ctx, b.prefix+"events", StreamLength, 0)
		}
		return nil
	})
	return err
}

// Subscribe calls back with the topics that any process publishes, or with nil when some
// may have been missed. The callback must not block.
func (b *Bus) Subscribe(callback func(topics []string)) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.subscribers = append(b.subscribers, callback); len(b.subscribers) == 1 && b.closing.Err() == nil {
		b.running.Go(b.listen)
	}
}

func (b *Bus) deliver(topics []string) {
	b.mutex.Lock()
	subscribers := b.subscribers
	b.mutex.Unlock()
	for _, callback := range subscribers {
		if callback(topics); slices.Contains(topics, model.TopicEverything) {
			callback(nil)
		}
	}
}
