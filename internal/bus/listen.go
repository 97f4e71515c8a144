package bus

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"github.com/redis/go-redis/v9"

	"surtido/internal/flow"
)

// A subscription that has been quiet for this long is asked whether it is still there.
const quietFor = time.Second

// listen subscribes again whenever the subscription fails. go-redis would keep one to a
// server that has fallen silent, long after another had taken its place.
func (b *Bus) listen() {
	for b.closing.Err() == nil {
		b.receive(b.client.Subscribe(b.closing, b.prefix+"live"))
		_ = flow.Sleep(b.closing, probeEvery)
	}
}

func (b *Bus) receive(subscription *redis.PubSub) {
	defer subscription.Close()
	defer context.AfterFunc(b.closing, func() { _ = subscription.Close() })()
	for asked := false; ; {
		received, err := subscription.ReceiveTimeout(b.closing, quietFor)
		if err != nil && (asked || !errors.Is(err, os.ErrDeadlineExceeded) || subscription.Ping(b.closing) != nil) {
			return
		}
		asked = err != nil
		switch received := received.(type) {
		case *redis.Subscription: // What came before it was missed.
			b.deliver(nil)
		case *redis.Message:
			if origin, topics, _ := strings.Cut(received.Payload, "\n"); origin != b.origin {
				b.deliver(strings.Split(topics, "\n"))
			}
		}
	}
}
