package bus

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"surtido/store/model"
)

// How long an idle worker blocks on its queue before it asks again.
const idleWait = 2 * time.Second

// Ring enqueues an Asynq task that tells a worker to look at the outbox. Rings that come
// while one is on its way share the next task.
func (b *Bus) Ring(work model.Work) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	bell := b.bells[work]
	if bell == nil && b.closing.Err() == nil {
		bell = make(chan struct{}, 1)
		b.bells[work] = bell
		b.running.Go(func() { b.serve(bell, b.unlessUnheard(work, func() { b.enqueue(work) })) })
	}
	signal(bell)
}

// RingAgain rings unless a task is still waiting, so that tasks can't pile up for a worker that takes none.
func (b *Bus) RingAgain(ctx context.Context, work model.Work) {
	if !b.Healthy() || b.waiting(ctx, work) == 0 {
		b.Ring(work)
	}
}

func (b *Bus) enqueue(work model.Work) {
	if b.Healthy() {
		// The outbox row is what gets retried, never the task.
		if _, err := b.tasks.Enqueue(asynq.NewTask(string(work), nil), asynq.Queue(b.Queue(work)), asynq.MaxRetry(0)); err == nil {
			return
		}
	}
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if wake := b.inPlace[work]; wake != nil {
		wake()
	}
}

// Queue is the name of the Asynq queue of a kind of work.
func (b *Bus) Queue(work model.Work) string { return b.prefix + string(work) }

// Attend returns the connection for an Asynq server of one kind of work, on which an idle server wakes
// at once. While Redis can't ring, wake is called instead; it must not block. The caller cancels ctx
// before shutting the server down, and closes the connection afterwards.
func (b *Bus) Attend(ctx context.Context, work model.Work, wake func()) *redis.Client {
	b.mutex.Lock()
	b.inPlace[work] = wake
	b.mutex.Unlock()

	waiter := b.newClient()
	context.AfterFunc(ctx, func() { _ = waiter.Close() }) // Nothing else interrupts a blocking command.
	client := b.newClient()
	client.AddHook(wakeHook{ctx, waiter})
	return client
}

// wakeHook turns Asynq's empty dequeue, after which it would sleep, into a blocking wait on the queue.
// It recognises the dequeue script by Asynq's private key names; a test pins them.
type wakeHook struct {
	serving context.Context
	waiter  *redis.Client
}

func (wakeHook) DialHook(next redis.DialHook) redis.DialHook { return next }

func (wakeHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (h wakeHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		err := next(ctx, cmd)
		pending, dequeuing := dequeueList(cmd)
		if !dequeuing || err == nil || redis.HasErrorPrefix(err, "NOSCRIPT") {
			return err
		}
		if errors.Is(err, redis.Nil) {
			// Moving the tail to the tail changes nothing: it is a blocking peek.
			switch peek := h.waiter.BLMove(h.serving, pending, pending, "RIGHT", "RIGHT", idleWait).Err(); {
			case errors.Is(peek, redis.Nil):
				return err
			case peek == nil:
				cmd.SetErr(nil)
				if err = next(ctx, cmd); err == nil {
					return nil
				}
			}
		}
		// Redis is failing, the queue is paused, or a peer took the task. Asynq itself would spin.
		pause := 250 * time.Millisecond
		if errors.Is(err, redis.Nil) {
			pause = 20 * time.Millisecond
		}
		select {
		case <-time.After(pause):
		case <-h.serving.Done():
		}
		return err
	}
}

// dequeueList recognises EVAL[SHA] script 4 pending paused active lease.
func dequeueList(cmd redis.Cmder) (string, bool) {
	args := cmd.Args()
	if !strings.HasPrefix(cmd.Name(), "eval") || len(args) < 5 {
		return "", false
	}
	pending, _ := args[3].(string)
	paused, _ := args[4].(string)
	return pending, strings.HasSuffix(pending, ":pending") && strings.HasSuffix(paused, ":paused")
}
