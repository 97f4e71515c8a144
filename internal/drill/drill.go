// Package drill measures Surtido's four promises, and that it stays up, on throwaway installations.
//
// It runs each role as a process of the real binary, and acts only from outside: HTTP with real
// device keys, websockets, signals, a stand-in partner, SQL and Redis. Each stimulus is matched to
// its outcome by id, and timed where the outcome is received.
package drill

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// drill is one experiment.
type drill struct {
	name, title string
	place
	// short and full are about how many seconds it takes, for the progress display.
	short, full int
	run         func(context.Context, *trial) error
}

var drills = []drill{
	{"S1", "An intruder has the right password", place{1, single, 1, 1}, 6, 55, intruders},
	{"S2", "Vendors change phones", place{1, single, 1, 1}, 8, 110, changesOfDevice},
	{"S3", "Vendors sign in just after enrolling", place{1, single, 1, 1}, 4, 15, signInsAfterEnrolling},
	{"S4", "Sign-ins come faster and faster", place{3, single, 1, 1}, 30, 120, risingSignIns},
	{"W1", "A user who may only read has written", place{1, single, 1, 1}, 20, 210, improperWrites},
	{"D1", "Nothing goes wrong", place{1, single, 1, 2}, 45, 3605, calm},
	{"D2", "A stage is killed", place{2, single, 3, 1}, 30, 780, kills},
	{"D3", "An order freezes in a live stage", place{2, single, 2, 1}, 15, 90, frozenOrders},
	{"D4", "A stage is paused", place{2, single, 4, 1}, 40, 270, pauses},
	{"D5", "A command is delivered twice", place{2, single, 1, 1}, 10, 70, repeatedDeliveries},
	{"R1", "A stalled order is resumed, or goes to a person", place{2, single, 1, 2}, 18, 80, resumes},
	{"C1", "Everything is killed at random", place{3, single, 2, 1}, 35, 170, chaos},
	{"U1", "One of two processes is killed", place{2, doubled, 1, 1}, 35, 85, killsOfTwins},
	{"U2", "Every process is restarted in turn", place{2, doubled, 2, 1}, 12, 50, rollingRestart},
	{"U3", "Redis fails in four ways", place{2, doubled, 3, 1}, 18, 65, redisFailures},
	{"U4", "PostgreSQL is restarted, and fails over", place{2, doubled, 4, 1}, 28, 75, postgresFailures},
	{"U5", "Nothing grows under a steady load", place{4, metered, 1, 1}, 125, 3605, soak},
}

// Names lists the drills.
func Names() (names []string) {
	for _, d := range drills {
		names = append(names, d.name)
	}
	return names
}

// Options says what to run.
type Options struct {
	// Binary is the surtido program to run the roles with.
	Binary string
	// Names picks drills, in any case. With none, all but the soak run.
	Names []string
	Full  bool
	// CountsOnly judges what was lost, duplicated or missed, and no time limit: for a machine that is busy with other work.
	CountsOnly bool
	Seed       uint64
	// Progress is told of each step. It may be called from several goroutines, one at a time.
	Progress func(Progress)
}

// Report is the outcome of a run.
type Report struct {
	Passed     bool      `json:"passed"`
	Full       bool      `json:"full"`
	CountsOnly bool      `json:"counts_only"`
	Seed       uint64    `json:"seed"`
	StartedAt  time.Time `json:"started_at"`
	Seconds    float64   `json:"seconds"`
	Machine    string    `json:"machine"`
	Results    []*Result `json:"drills"`
}

// Run starts the installations, runs the drills on them and removes them. A drill that fails is
// a result; the error is for a run that couldn't be made.
func Run(ctx context.Context, options Options) (_ *Report, err error) {
	chosen, err := choose(options.Names)
	if err != nil {
		return nil, err
	}
	acts := schedule(chosen, options.Full)
	r := &run{options: options, progress: newTracker(options, acts), rigs: map[layout]*rig{}}
	r.report = &Report{Full: options.Full, CountsOnly: options.CountsOnly, Seed: options.Seed, StartedAt: time.Now()}
	defer func() { err = errors.Join(err, r.stopRigs(nil)) }()
	for i, a := range acts {
		if err := errors.Join(r.perform(ctx, a), r.stopRigs(acts[i+1:])); err != nil {
			return nil, err
		}
	}
	r.report.conclude()
	r.report.Seconds = time.Since(r.report.StartedAt).Round(time.Second).Seconds()
	return r.report, nil
}

// Merge makes one report of several runs of the same form. A drill may be in only one of them.
func Merge(reports ...*Report) (*Report, error) {
	merged := *reports[0]
	merged.Results, merged.Seconds = nil, 0
	for _, report := range reports {
		if report.Full != merged.Full || report.CountsOnly != merged.CountsOnly || report.Seed != merged.Seed || report.Machine != merged.Machine {
			return nil, errors.New("these runs differ in form, seed or machine")
		}
		for _, result := range report.Results {
			if slices.ContainsFunc(merged.Results, func(r *Result) bool { return r.Name == result.Name }) {
				return nil, fmt.Errorf("%s is in more than one of these runs", result.Name)
			}
			merged.Results = append(merged.Results, result)
		}
		merged.Seconds += report.Seconds
	}
	merged.conclude()
	return &merged, nil
}

func (r *Report) conclude() {
	slices.SortFunc(r.Results, func(a, b *Result) int { return slices.Index(Names(), a.Name) - slices.Index(Names(), b.Name) })
	r.Passed = len(r.Results) > 0 && !slices.ContainsFunc(r.Results, func(r *Result) bool { return r.Verdict != Passed })
}

func choose(names []string) ([]drill, error) {
	wanted := map[string]bool{}
	for _, name := range names {
		if wanted[strings.ToUpper(name)] = true; !slices.Contains(Names(), strings.ToUpper(name)) {
			return nil, fmt.Errorf("there is no drill %q: choose from %s", name, strings.Join(Names(), ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(drills), func(d drill) bool {
		return !wanted[d.name] && (len(names) > 0 || d.layout == metered)
	}), nil
}
