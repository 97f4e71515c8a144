package drill

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"
)

// run is the chosen drills being run.
type run struct {
	options  Options
	progress *tracker

	mutex  sync.Mutex
	rigs   map[layout]*rig
	report *Report
}

func (r *run) perform(ctx context.Context, a act) error {
	defer r.progress.endAct(a)
	var installations errgroup.Group
	for layout, waves := range a {
		installations.Go(func() error {
			rig, err := r.rig(ctx, layout)
			if errors.Is(err, errNoNginx) {
				r.record(unrun(waves, err))
				return nil
			}
			if err != nil {
				return fmt.Errorf("starting the installation: %w", err)
			}
			for i := 0; i < len(waves) && ctx.Err() == nil; i++ {
				r.record(r.runWave(ctx, rig, waves[i]))
			}
			return context.Cause(ctx)
		})
	}
	return installations.Wait()
}

// rig starts an installation when it is first needed.
func (r *run) rig(ctx context.Context, layout layout) (*rig, error) {
	r.mutex.Lock()
	started := r.rigs[layout]
	r.mutex.Unlock()
	if started != nil {
		return started, nil
	}
	started, err := startRig(ctx, r.options, layout)
	if err != nil {
		return nil, err
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.rigs[layout] = started
	var version string
	if err := started.db.QueryRow(ctx, `SHOW server_version`).Scan(&version); err != nil {
		return nil, err
	}
	r.report.Machine = fmt.Sprintf("%d cores, %s/%s, PostgreSQL %s with fsync on", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, strings.Fields(version)[0])
	return started, nil
}

// stopRigs removes the installations that none of the acts to come needs.
func (r *run) stopRigs(toCome []act) (err error) {
	for layout, rig := range r.rigs {
		if !slices.ContainsFunc(toCome, func(a act) bool { return len(a[layout]) > 0 }) {
			err = errors.Join(err, rig.stop())
			delete(r.rigs, layout)
		}
	}
	return err
}

// unrun gives the results of drills that this machine can't run.
func unrun(waves []wave, why error) (results []*Result) {
	for _, w := range waves {
		for _, lane := range w {
			for _, d := range lane {
				result := newTrial(nil, d).result
				result.judge(false, false, why.Error())
				results = append(results, result)
			}
		}
	}
	return results
}

func (r *run) record(results []*Result) {
	r.progress.conclude(results)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.report.Results = append(r.report.Results, results...)
}

// runWave ends with one `verify`, which counts for each of the wave's drills.
func (r *run) runWave(ctx context.Context, rig *rig, w wave) (results []*Result) {
	var trials []*trial
	var lanes sync.WaitGroup
	for _, lane := range w {
		first := len(trials)
		for _, d := range lane {
			trials = append(trials, newTrial(rig, d))
		}
		inTurn := trials[first:]
		lanes.Go(func() {
			for _, t := range inTurn {
				r.progress.begin(t.drill.name)
				t.run(ctx)
				r.progress.end(t.drill.name)
			}
		})
	}
	lanes.Wait()
	// A drill that broke off may have left a role dead or paused.
	restoreErr := rig.restoreRoles(ctx)
	broken, err := rig.verify(ctx)
	for _, t := range trials {
		t.count("runs of verify that found damage", 0).check(broken, broken == "")
		t.conclude(errors.Join(restoreErr, err))
		results = append(results, t.result)
	}
	return results
}
