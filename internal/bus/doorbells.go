package bus

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/hibiken/asynq"
	"github.com/redis/go-redis/v9"

	"surtido/internal/flow"
	"surtido/store/model"
)

// How long an idle worker blocks on its queue before it asks again.
const idleWait = 2 * time.Second

// Worker is this process's worker of one kind of work. Its methods must not block.
type Worker interface {
	// Wake has it look at the outbox, as soon as it has finished what it has in hand.
	Wake()
	// WakeIfIdle does that only if it can look at once, and reports whether it will.
	WakeIfIdle() bool
}

// Ring tells a worker to look at the outbox: this process's own if it is idle, or else whichever takes the Asynq task.
func (b *Bus) Ring(work model.Work) {
	if worker := b.worker(work); worker == nil || !worker.WakeIfIdle() {
		b.post(work)
	}
}

func (b *Bus) worker(work model.Work) Worker {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.workers[work]
}

// post has a task enqueued. Those posted while one is on its way share the next.
func (b *Bus) post(work model.Work) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	bell := b.bells[work]
	if bell == nil && b.closing.Err() == nil {
		bell = make(chan struct{}, 1)
		b.bells[work] = bell
		b.running.Go(func() { b.serve(bell, b.unlessUnheard(work, func() { b.enqueue(work) })) })
	}
	flow.Signal(bell)
}

// RingAgain enqueues a task unless one is still waiting, so that tasks can't pile up for a worker that takes none.
func (b *Bus) RingAgain(ctx context.Context, work model.Work) {
	if !b.Healthy() || b.waiting(ctx, work) == 0 {
		b.post(work)
	}
}

func (b *Bus) enqueue(work model.Work) {
	if b.Healthy() {
		// The outbox row is what gets retried, never the task.
		if _, err := b.tasks.Enqueue(asynq.NewTask(string(work), nil), asynq.Queue(b.Queue(work)), asynq.MaxRetry(0)); err == nil {
			return
		}
	}
	if worker := b.worker(work); worker != nil {
		worker.Wake()
	}
}

// Queue is the name of the Asynq queue of a kind of work.
func (b *Bus) Queue(work model.Work) string { return b.prefix + string(work) }

// Attend returns the connection for an Asynq server of one kind of work, on which an idle server wakes
// at once. While Redis can't ring, the worker is woken in place. The caller cancels ctx
// before shutting the server down, and closes the connection afterwards.
func (b *Bus) Attend(ctx context.Context, work model.Work, worker Worker) *redis.Client {
	b.mutex.Lock()
	b.workers[work] = worker
	b.mutex.Unlock()

	waiter := b.newClient().WithTimeout(idleWait + patience)
	context.AfterFunc(ctx, func() { _ = waiter.Close() }) // Nothing else interrupts a blocking command.
	client := b.newClient()
	client.AddHook(wakeHook{ctx, waiter})
	return client
}

// wakeHook puts a blocking wait on the queue before each of Asynq's dequeues, which would otherwise find nothing and sleep.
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
		pending, dequeuing := dequeueList(cmd)
		if !dequeuing {
			return next(ctx, cmd)
		}
		pipe := h.waiter.Pipeline()
		peek := pipe.BLMove(h.serving, pending, pending, "RIGHT", "RIGHT", idleWait) // Moving the tail to the tail changes nothing.
		_ = pipe.Process(h.serving, cmd)
		_, _ = pipe.Exec(h.serving) // Each command keeps its own error.
		err := cmd.Err()
		if err == nil || redis.HasErrorPrefix(err, "NOSCRIPT") || errors.Is(err, redis.Nil) && errors.Is(peek.Err(), redis.Nil) {
			return err
		}
		// Redis is failing, the queue is paused, or a peer took the task. Asynq itself would spin.
		pause := 250 * time.Millisecond
		if errors.Is(err, redis.Nil) {
			pause = 20 * time.Millisecond
		}
		_ = flow.Sleep(h.serving, pause)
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
