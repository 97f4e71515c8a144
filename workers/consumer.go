package workers

import (
	"context"
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"github.com/hibiken/asynq"

	"surtido/internal/flow"
	"surtido/store/model"
)

// A step does whatever work is waiting, up to one set, and reports whether more may be.
type step func(context.Context) (more bool, err error)

// consumer runs one step at a time. Rings that come meanwhile share the next run, which is how sets form under load.
type consumer struct {
	role         string
	work         model.Work
	step         step
	callsOutside bool

	// bell keeps one ring for later. idle has no room, so only a consumer that is waiting takes from it.
	bell, idle chan struct{}
	runs       atomic.Int64
}

func consume(role string, work model.Work, step step) *consumer {
	return &consumer{role: role, work: work, step: step, bell: make(chan struct{}, 1), idle: make(chan struct{})}
}

func (c *consumer) Wake() { flow.Signal(c.bell) }

func (c *consumer) WakeIfIdle() bool { return flow.Signal(c.idle) }

// serve gives the consumer an Asynq server of its own, so that no kind of work waits behind another.
func (w *Workers) serve(c *consumer) error {
	connection := w.Bus.Attend(w.taking, c.work, c)
	server := asynq.NewServerFromRedisClient(connection, asynq.Config{
		Queues:      map[string]int{w.Bus.Queue(c.work): 1},
		Concurrency: 2,
		// The connection does the waiting. Doorbells are never delayed, retained or grouped.
		TaskCheckInterval: time.Microsecond, DelayedTaskCheckInterval: time.Hour, JanitorInterval: time.Hour,
		ShutdownTimeout: stopWait, Logger: asynqLog{},
	})
	if err := server.Start(asynq.HandlerFunc(func(context.Context, *asynq.Task) error {
		c.Wake()
		return nil
	})); err != nil {
		_ = connection.Close()
		return err
	}
	w.running.Go(func() {
		<-w.taking.Done()
		server.Shutdown()
		_ = connection.Close()
	})
	c.Wake() // for what was left while no worker ran
	w.running.Go(func() { w.drain(c) })
	return nil
}

func (w *Workers) drain(c *consumer) {
	complain := complainer(string(c.work))
	for w.taking.Err() == nil {
		select {
		case <-w.taking.Done():
			return
		case <-c.bell:
		case <-c.idle:
		}
		c.runs.Add(1)
		var more bool
		err := flow.Recovering(func() (err error) {
			more, err = c.step(w.working)
			return err
		})
		if complain(w.taking, err); err != nil {
			_ = flow.Sleep(w.taking, relayEvery)
		}
		if more || err != nil {
			c.Wake()
		}
	}
}

// asynqLog keeps Asynq's log at debug level: all it can complain of is Redis, which the bus reports once.
type asynqLog struct{}

func (asynqLog) Debug(...any)        {}
func (asynqLog) Info(...any)         {}
func (l asynqLog) Warn(args ...any)  { l.Error(args...) }
func (asynqLog) Error(args ...any)   { slog.Debug("asynq: " + fmt.Sprint(args...)) }
func (l asynqLog) Fatal(args ...any) { l.Error(args...) }
