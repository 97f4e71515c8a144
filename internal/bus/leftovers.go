package bus

import (
	"context"

	"github.com/hibiken/asynq"

	"surtido/store/model"
)

// A queue with this many tasks has no worker, and whichever comes needs only one of them.
const enoughTasks = 64

// unlessUnheard keeps tasks from piling up for work that no process does, such as the hand-over when
// logistics has no receiver. So that a ring costs no more, it looks at the queue only once in many.
func (b *Bus) unlessUnheard(work model.Work, ring func()) func() {
	sinceLook := 0
	return func() {
		if sinceLook == enoughTasks {
			if b.Healthy() && b.waiting(b.closing, work) >= enoughTasks {
				return
			}
			sinceLook = 0
		}
		sinceLook++
		ring()
	}
}

// waiting counts the tasks that no worker has taken. It is 0 if Redis doesn't say.
func (b *Bus) waiting(ctx context.Context, work model.Work) int64 {
	return b.client.LLen(ctx, "asynq:{"+b.Queue(work)+"}:pending").Val()
}

// forgetCrashedServers lists Asynq's servers, which is the only time that it drops those that never said goodbye.
func (b *Bus) forgetCrashedServers() {
	_, _ = asynq.NewInspectorFromRedisClient(b.client).Servers() // The next process to start tries again.
}
