package drill

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"surtido/internal/flow"
)

// patience is how long an outcome is waited for before it counts as missed. It is past every promise.
const patience = 45 * time.Second

// trial is one drill being run.
type trial struct {
	*rig
	drill  drill
	result *Result
	began  time.Time
	// The background load must have been sound from began until loadUntil; by default, until the end.
	loadUntil time.Time
	err       error
}

func newTrial(r *rig, d drill) *trial {
	return &trial{rig: r, drill: d, result: &Result{Name: d.name, Title: d.title, Timings: []*Timing{}, Notes: []string{}}}
}

func (t *trial) run(ctx context.Context) {
	t.began = time.Now()
	t.err = t.drill.run(ctx, t)
	if t.loadUntil.IsZero() {
		t.loadUntil = time.Now()
	}
	t.result.Seconds = time.Since(t.began).Round(time.Second).Seconds()
}

func (t *trial) conclude(err error) {
	if err = errors.Join(t.err, err); err != nil {
		t.result.Problem = err.Error()
	}
	t.result.judge(t.options.CountsOnly, err != nil, t.load.faltered(t.began, t.loadUntil))
}

// count and timing declare what the drill reports, in order. They are called before its cases start.
func (t *trial) count(what string, allowed int) *Count {
	count := &Count{What: what, Allowed: allowed}
	t.result.Counts = append(t.result.Counts, count)
	return count
}

func (t *trial) timing(what string, goal Goal) *Timing {
	timing := &Timing{What: what, Goal: goal, Cases: []Case{}}
	t.result.Timings = append(t.result.Timings, timing)
	return timing
}

func (t *trial) note(format string, args ...any) {
	t.result.Notes = append(t.result.Notes, fmt.Sprintf(format, args...))
}

// spread starts a case at each interval, without waiting for those before, and then waits for all.
func spread(ctx context.Context, cases int, interval time.Duration, run func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	for i := range cases {
		group.Go(func() error {
			if err := flow.Sleep(ctx, time.Duration(i)*interval); err != nil {
				return err
			}
			return run(ctx, i)
		})
	}
	return group.Wait()
}

// await reports whether the condition came to hold. No time is taken from it: outcomes carry their own.
func await(ctx context.Context, condition func() bool) bool {
	for deadline := time.Now().Add(patience); !condition(); {
		if time.Now().After(deadline) || flow.Sleep(ctx, 20*time.Millisecond) != nil {
			return false
		}
	}
	return true
}
