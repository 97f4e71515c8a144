package workers

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"surtido/internal/flow"
	"surtido/store/model"
)

const (
	maxAnswers = 64
	// An answer that can't be recorded for this long is dropped. Its claim lapses, and the call is repeated with the same key.
	settleFor = model.CallTimeout
)

// caller does work that needs an outside system: it claims a set, calls about each with no
// transaction open, and settles the answers in sets as they come.
type caller struct {
	*Workers
	claim  func(ctx context.Context, limit int) ([]model.Call, bool, error)
	send   func(context.Context, model.Call) model.Answer
	settle func(context.Context, []model.Answer) error

	turns    chan struct{} // one for each call being made, until it is answered or has had its turn
	mutex    sync.Mutex
	answers  []model.Answer
	settling bool
}

func (w *Workers) call(
	role string, work model.Work, atOnce int,
	claim func(context.Context, int) ([]model.Call, bool, error),
	send func(context.Context, model.Call) model.Answer,
	settle func(context.Context, []model.Answer) error,
) *consumer {
	c := &caller{Workers: w, claim: claim, send: send, settle: settle, turns: make(chan struct{}, atOnce)}
	consumer := consume(role, work, c.step)
	consumer.callsOutside = true
	return consumer
}

func (c *caller) step(ctx context.Context) (bool, error) {
	select {
	case c.turns <- struct{}{}:
		<-c.turns
	case <-c.taking.Done():
		return false, nil
	}
	calls, more, err := c.claim(ctx, cap(c.turns)-len(c.turns))
	for _, call := range calls {
		c.turns <- struct{}{}
		c.running.Go(func() {
			// A hung call gives up its turn, so however many hang, they delay no other for long.
			yield := sync.OnceFunc(func() { <-c.turns })
			timer := time.AfterFunc(model.CallTurn, yield)
			answer := c.send(ctx, call)
			timer.Stop()
			if yield(); ctx.Err() == nil {
				c.record(ctx, answer)
			}
		})
	}
	return more, err
}

// record settles the answer with whichever others arrive while an earlier set is being settled.
func (c *caller) record(ctx context.Context, answer model.Answer) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.answers = append(c.answers, answer); c.settling {
		return
	}
	for c.settling = true; len(c.answers) > 0; {
		set := c.answers[:min(len(c.answers), maxAnswers)]
		c.answers = c.answers[len(set):]
		c.mutex.Unlock()
		if c.settle(ctx, set) != nil {
			for _, answer := range set {
				c.running.Go(func() { c.settleAlone(ctx, answer) })
			}
		}
		c.mutex.Lock()
	}
	c.settling = false
}

func (c *caller) settleAlone(ctx context.Context, answer model.Answer) {
	var err error
	for wait, began := relayEvery, time.Now(); ctx.Err() == nil && time.Since(began) < settleFor; wait = min(2*wait, 2*time.Second) {
		if err = c.settle(ctx, []model.Answer{answer}); err == nil {
			return
		}
		_ = flow.Sleep(ctx, wait)
	}
	slog.Error("couldn't record an answer; the call will be repeated", "call", answer.Key, "error", err)
}
