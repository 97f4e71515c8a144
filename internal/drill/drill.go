// Package drill measures Surtido's four promises on a throwaway installation.
//
// It runs each role as a process of the real binary, and acts only from outside: HTTP with real
// device keys, websockets, signals, a stand-in partner, SQL and Redis. Each stimulus is matched to
// its outcome by id, and timed where the outcome is received.
package drill

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// drill is one experiment.
type drill struct {
	name, title string
	// Drills of one wave run side by side, except that those of one lane take turns.
	wave, lane int
	// short and full are about how many seconds it takes, for the progress display.
	short, full int
	run         func(context.Context, *trial) error
}

var drills = []drill{
	{"S1", "An intruder has the right password", 1, 1, 6, 55, intruders},
	{"S2", "Vendors change phones", 1, 1, 8, 110, changesOfDevice},
	{"S3", "Vendors sign in just after enrolling", 1, 1, 4, 15, signInsAfterEnrolling},
	{"S4", "Sign-ins come faster and faster", 6, 1, 30, 120, risingSignIns},
	{"W1", "A user who may only read has written", 1, 1, 20, 210, improperWrites},
	{"D1", "Nothing goes wrong", 1, 2, 45, 3605, calm},
	{"D2", "A stage is killed", 4, 1, 30, 780, kills},
	{"D3", "An order freezes in a live stage", 3, 1, 15, 90, frozenOrders},
	{"D4", "A stage is paused", 5, 1, 40, 270, pauses},
	{"D5", "A command is delivered twice", 2, 1, 10, 70, repeatedDeliveries},
	{"R1", "A stalled order is resumed, or goes to a person", 2, 2, 18, 80, resumes},
	{"C1", "Everything is killed at random", 7, 1, 35, 170, chaos},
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
	// Names picks drills, in any case. With none, all run.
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

// Run starts an installation, runs the drills on it and removes it. A drill that fails is
// a result; the error is for a run that couldn't be made.
func Run(ctx context.Context, options Options) (_ *Report, err error) {
	chosen, err := choose(options.Names)
	if err != nil {
		return nil, err
	}
	report := &Report{Full: options.Full, CountsOnly: options.CountsOnly, Seed: options.Seed, StartedAt: time.Now()}
	waves := schedule(chosen)
	progress := newTracker(options, waves)
	r, err := startRig(ctx, options)
	if err != nil {
		return nil, fmt.Errorf("starting the installation: %w", err)
	}
	defer func() { err = errors.Join(err, r.stop()) }()
	var version string
	if err := r.db.QueryRow(ctx, `SHOW server_version`).Scan(&version); err != nil {
		return nil, err
	}
	report.Machine = fmt.Sprintf("%d cores, %s/%s, PostgreSQL %s with fsync on", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, strings.Fields(version)[0])

	for _, wave := range waves {
		report.Results = append(report.Results, runWave(ctx, r, wave, progress)...)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
	}
	report.conclude()
	report.Seconds = time.Since(report.StartedAt).Round(time.Second).Seconds()
	return report, nil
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
	return slices.DeleteFunc(slices.Clone(drills), func(d drill) bool { return len(names) > 0 && !wanted[d.name] }), nil
}

// wave holds the drills of each lane.
type wave map[int][]drill

func schedule(chosen []drill) (waves []wave) {
	slices.SortStableFunc(chosen, func(a, b drill) int { return a.wave - b.wave })
	for i, d := range chosen {
		if i == 0 || chosen[i-1].wave != d.wave {
			waves = append(waves, wave{})
		}
		waves[len(waves)-1][d.lane] = append(waves[len(waves)-1][d.lane], d)
	}
	return waves
}

// runWave ends with one `verify`, which counts for each of the wave's drills.
func runWave(ctx context.Context, r *rig, w wave, progress *tracker) (results []*Result) {
	var trials []*trial
	var lanes sync.WaitGroup
	for _, lane := range w {
		first := len(trials)
		for _, d := range lane {
			trials = append(trials, newTrial(r, d))
		}
		inTurn := trials[first:]
		lanes.Go(func() {
			for _, t := range inTurn {
				progress.begin(t.drill.name)
				t.run(ctx)
				progress.end(t.drill.name)
			}
		})
	}
	lanes.Wait()
	// A drill that broke off may have left a role dead or paused.
	restoreErr := r.restoreRoles(ctx)
	broken, err := r.verify(ctx)
	for _, t := range trials {
		t.count("runs of verify that found damage", 0).check(broken, broken == "")
		t.conclude(errors.Join(restoreErr, err))
		results = append(results, t.result)
	}
	progress.conclude(w, results)
	return results
}
