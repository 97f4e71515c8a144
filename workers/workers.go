// Package workers runs Surtido's background roles. A worker makes one call to the store whenever
// its doorbell rings; what is to be done is always read from the outbox.
package workers

import (
	"context"
	"crypto/x509"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"surtido/internal/bus"
	"surtido/internal/flow"
	"surtido/store"
	"surtido/store/model"
	"surtido/store/monitor"
	"surtido/store/push"
)

// Roles lists the roles that Start can run.
var Roles = []string{"relay", "monitor", "invoicing", "stock", "dispatch", "security", "outbound", "jobs"}

// Options is what the workers work with.
type Options struct {
	Store *store.Store
	Bus   *bus.Bus
	Roles []string // those not in Roles are ignored

	Partners     map[model.Stage]string // URLs; empty: none
	LogisticsURL string
	AlertURL     string
	Mailer       *Mailer // nil: alerts aren't mailed
	PushHosts    push.Hosts
	PushRoots    *x509.CertPool // that push services' certificates must come from; nil: the system's
	Secret       string
	Deadline     time.Duration // zero: learned
	Heartbeat    time.Duration // zero: the default
}

// Workers is the running roles of one process.
type Workers struct {
	Options
	webhooks *webhooks

	// taking ends first, so that no new work begins; working ends if what is in hand takes too long.
	taking, working     context.Context
	stopTaking, abandon context.CancelFunc
	running             sync.WaitGroup
	leave               func()
}

const (
	relayEvery = 250 * time.Millisecond
	warmEvery  = 20 * time.Second
	stopWait   = 2 * time.Second
)

// Start runs the roles until Stop.
func Start(ctx context.Context, options Options) (_ *Workers, err error) {
	w := &Workers{Options: options, leave: func() {}}
	w.working, w.abandon = context.WithCancel(context.WithoutCancel(ctx))
	w.taking, w.stopTaking = context.WithCancel(w.working)
	if w.webhooks, err = newWebhooks(options.Secret); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			w.Stop()
		}
	}()

	consumers := slices.DeleteFunc(w.consumers(), func(c *consumer) bool { return !slices.Contains(w.Roles, c.role) })
	duties := monitor.Duties{Deadline: w.Deadline, Heartbeat: w.Heartbeat}
	for _, c := range consumers {
		if duties.Works = append(duties.Works, c.work); c.callsOutside {
			duties.Calls = append(duties.Calls, c.work)
		}
	}
	// Even a process with only the web role attends: paused, it could hold the locks of orders and stock.
	leave, err := w.Store.Monitor.Attend(ctx, duties)
	if err != nil {
		return nil, err
	}
	w.leave = leave
	warm := func(ctx context.Context) error { return w.Store.Warm(ctx, w.Roles) }
	w.running.Go(func() { _ = warm(w.taking) }) // A failure is reported when it comes again.
	w.every(warmEvery, "keeping connections open", warm)
	w.every(time.Second, "storing stage timings", w.Store.Monitor.StoreRuns)
	for _, c := range consumers {
		if err := w.serve(c); err != nil {
			return nil, fmt.Errorf("%s worker: %w", c.work, err)
		}
		if c.work == model.WorkSweep {
			w.keepSweeping(c)
		}
	}
	if slices.Contains(w.Roles, "jobs") {
		w.keepReports()
	}
	if slices.Contains(w.Roles, "relay") {
		w.every(relayEvery, "relay", w.relay)
	}
	return w, nil
}

// Stop lets work in hand finish for a moment, and hands the rest back.
func (w *Workers) Stop() {
	w.stopTaking()
	impatience := time.AfterFunc(stopWait, w.abandon)
	w.running.Wait()
	impatience.Stop()
	w.abandon()
	w.leave()
	w.webhooks.close()
}

// relay rings again for whatever is due: work that was put off, or whose doorbell was lost.
func (w *Workers) relay(ctx context.Context) error {
	works, err := w.Store.Monitor.Overdue(ctx)
	for _, work := range works {
		w.Bus.RingAgain(ctx, work)
	}
	return err
}

// keepSweeping enqueues the sweep, and runs it in place if this process's queue hasn't by the next half period.
func (w *Workers) keepSweeping(sweep *consumer) {
	w.every(monitor.SweepEvery, "sweep", func(ctx context.Context) error {
		before := sweep.runs.Load()
		w.Bus.RingAgain(ctx, model.WorkSweep)
		if flow.Sleep(w.taking, monitor.SweepEvery/4) == nil && sweep.runs.Load() == before {
			sweep.Wake()
		}
		return nil
	})
}

func (w *Workers) every(period time.Duration, name string, do func(context.Context) error) {
	w.running.Go(func() {
		ticker := time.NewTicker(period)
		defer ticker.Stop()
		complain := complainer(name)
		for {
			select {
			case <-ticker.C:
				complain(w.taking, do(w.taking))
			case <-w.taking.Done():
				return
			}
		}
	})
}

// complainer logs the first failure of a run of them, so that an outage doesn't flood the log.
func complainer(name string) func(context.Context, error) {
	failing := false
	return func(ctx context.Context, err error) {
		if err != nil && !failing && ctx.Err() == nil {
			slog.Error("worker failed and will try again", "worker", name, "error", err)
		}
		failing = err != nil
	}
}
