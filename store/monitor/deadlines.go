package monitor

import (
	"context"
	"slices"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// At most this many runs of a stage are kept from each call of StoreRuns, so the table doesn't grow with the load.
const runsSampled = 10

// pace is what a deadline is learned for. A stage that gains a partner starts afresh.
type pace struct {
	stage   model.Stage
	partner bool
}

// NoteRun remembers how long a stage took over an order or a set.
func (m *Monitor) NoteRun(stage model.Stage, partner bool, took time.Duration) {
	m.timing.Lock()
	defer m.timing.Unlock()
	// The first runs to finish would be the quickest, so once the sample is full each new run replaces the oldest.
	p := pace{stage, partner}
	kept := m.runs[p][max(0, len(m.runs[p])-runsSampled+1):]
	kept = append(kept, model.Run{At: time.Now(), Took: took})
	m.runs[p] = kept
}

// StoreRuns stores the runs noted since it was last called, each marked late if it missed the deadline learned so far.
func (m *Monitor) StoreRuns(ctx context.Context) error {
	m.timing.Lock()
	noted := m.runs
	m.runs = map[pace][]model.Run{}
	m.timing.Unlock()
	for p, runs := range noted {
		deadline, err := learned(ctx, m.console, p)
		if err != nil {
			return err
		}
		if _, err := db.Exec(ctx, m.console, `
			INSERT INTO stage_runs (stage, partner, late, at, took) SELECT $1, $2, took > $3, at, took FROM unnest($4::timestamptz[], $5::interval[]) r (at, took)`,
			p.stage, p.partner, deadline,
			db.Column(runs, func(r model.Run) time.Time { return r.At }),
			db.Column(runs, func(r model.Run) time.Duration { return r.Took })); err != nil {
			return err
		}
	}
	return nil
}

func learned(ctx context.Context, d *db.DB, p pace) (time.Duration, error) {
	const latest = `SELECT at, took FROM stage_runs WHERE (stage, partner, late) = ($1, $2, $3) AND at > $4 ORDER BY at DESC LIMIT $5`
	healthy, err := db.All[model.Run](ctx, d, latest, p.stage, p.partner, false, time.Time{}, model.DeadlineWindow)
	if err != nil || len(healthy) == 0 {
		return model.MaxDeadline, err
	}
	late, err := db.All[model.Run](ctx, d, latest, p.stage, p.partner, true, healthy[0].At, 10*model.DeadlineWindow)
	slices.Reverse(late)
	return model.LearnDeadline(healthy, late), err
}

// prune forgets the runs that neither a deadline nor the console's last hour needs, and processes long gone.
func (m *Monitor) prune(ctx context.Context) error {
	return m.db.TransactBulk(ctx, func(tx *db.Tx) error {
		tx.LimitLockWait(SweepEvery)
		tx.Queue(`
			DELETE FROM stage_runs WHERE ctid = ANY (ARRAY(
				SELECT ctid FROM (SELECT ctid, at, row_number() OVER (PARTITION BY stage, partner, late ORDER BY at DESC) FROM stage_runs) r
				WHERE row_number > $1 AND at < now() - interval '1 hour'))`, model.DeadlineWindow)
		tx.Queue(`
			DELETE FROM processes p WHERE beat_at < now() - interval '10 minutes'
				AND (works = '{}' OR EXISTS (SELECT FROM processes later WHERE later.id > p.id AND later.works && p.works))`)
		return nil
	})
}
