// Package tryit runs the experiments of the demo's "Try it" page. Like the drills, they act from
// outside: as the dispatch stage's partner, as visitors over HTTP, and by SQL. Only the users that
// they need are made through the store.
package tryit

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"time"

	"surtido/internal/standin"
	"surtido/store"
	"surtido/store/model"
)

// Experiment names one of the page's buttons.
type Experiment string

// The experiments.
const (
	Freeze   Experiment = "freeze"
	Fail     Experiment = "fail"
	Intruder Experiment = "intruder"
	Write    Experiment = "write"
)

var scripts = map[Experiment]func(*run, context.Context) error{
	Freeze: (*run).freeze, Fail: (*run).fail, Intruder: (*run).intrude, Write: (*run).writeImproperly,
}

// Experiments lists them in the page's order.
var Experiments = []Experiment{Freeze, Fail, Intruder, Write}

// Outcome is how an experiment's latest run stands. The zero Outcome is that of one never run.
type Outcome struct {
	Running, Failed bool
	Steps           []Step
}

// Step is something that was done or seen.
type Step struct {
	Key  string // in the message catalogues
	Args map[string]any
	// Took is how long Surtido needed, if this step is its answer to the one before.
	Took time.Duration
	// Path is the page that shows it, if any.
	Path string
}

// Lab runs experiments on one demo.
type Lab struct {
	// Outside is to be the demo's dispatch partner and alert receiver.
	Outside *standin.Server

	store       *store.Store
	databaseURL string
	lifetime    context.Context
	cancel      context.CancelFunc
	running     sync.WaitGroup

	mutex    sync.Mutex
	outcomes map[Experiment]*Outcome
}

// New starts the stand-in. Experiments end with the context.
func New(ctx context.Context) (*Lab, error) {
	outside, err := standin.Start(standin.Options{Takes: func() time.Duration { return 0 }, AlertsOnly: true})
	if err != nil {
		return nil, err
	}
	lab := &Lab{Outside: outside, outcomes: map[Experiment]*Outcome{}}
	lab.lifetime, lab.cancel = context.WithCancel(ctx)
	return lab, nil
}

// Attach says which database the demo has. It is called before the first Start.
func (l *Lab) Attach(s *store.Store, databaseURL string) { l.store, l.databaseURL = s, databaseURL }

// Close ends the experiments and the stand-in.
func (l *Lab) Close() {
	l.cancel()
	l.running.Wait()
	_ = l.Outside.Close()
}

// Start begins an experiment on the Surtido at host:port, unless it is running already.
func (l *Lab) Start(experiment Experiment, address string) error {
	script := scripts[experiment]
	if script == nil || !l.store.Installation.Demo {
		return model.NotFound("error.not_found")
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	if last := l.outcomes[experiment]; last != nil && last.Running {
		return nil
	}
	r := &run{Lab: l, experiment: experiment, address: address, outcome: &Outcome{Running: true}}
	l.outcomes[experiment] = r.outcome
	l.running.Go(func() {
		ctx, cancel := context.WithTimeout(l.lifetime, time.Minute)
		defer cancel()
		err := script(r, ctx)
		if err != nil && l.lifetime.Err() == nil {
			slog.Error("an experiment didn't finish", "experiment", experiment, "error", err)
		}
		l.mutex.Lock()
		defer l.mutex.Unlock()
		r.outcome.Running, r.outcome.Failed = false, err != nil
	})
	return nil
}

// Outcomes says how each experiment stands.
func (l *Lab) Outcomes() map[Experiment]Outcome {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	outcomes := map[Experiment]Outcome{}
	for experiment, o := range l.outcomes {
		outcomes[experiment] = Outcome{Running: o.Running, Failed: o.Failed, Steps: slices.Clone(o.Steps)}
	}
	return outcomes
}
