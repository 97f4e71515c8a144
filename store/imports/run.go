package imports

import (
	"context"
	"fmt"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/model"
)

// run is one pass over a file.
type run struct {
	*Imports
	actor  model.Actor
	file   *File
	job    int64 // zero: a dry run
	report func(tally)

	done     int // chunks that an earlier pass finished
	reached  int
	rejected map[int]bool // by row
}

func (r *run) dryRun() bool { return r.job == 0 }

// tally is what became of one chunk's rows.
type tally struct {
	applied, alreadyApplied int
	rejections              []Rejection
}

func (t *tally) add(row int, outcome catalog.Outcome) {
	switch {
	case outcome.Err != nil:
		t.rejections = append(t.rejections, Rejection{Row: row, Reason: outcome.Err})
	case outcome.Changed:
		t.applied++
	default:
		t.alreadyApplied++
	}
}

// chunk applies the next chunk, unless an earlier pass did, and then counts it. If the process dies in between, the
// next pass sends the same key and gets the same outcomes. The key also ties each journal entry to its job.
func (r *run) chunk(ctx context.Context, apply func(catalog.Batch) (tally, error)) error {
	if r.reached++; r.reached <= r.done {
		return nil
	}
	batch := catalog.Batch{Actor: r.actor, DryRun: true}
	if !r.dryRun() {
		batch = catalog.Batch{Actor: r.actor, Key: fmt.Sprintf("import:%d:%d", r.job, r.reached)}
	}
	t, err := apply(batch)
	if err != nil {
		return err
	}
	r.report(t)
	if r.dryRun() {
		return nil
	}
	// The condition on chunks counts a chunk once, even if two passes overlap.
	_, err = db.Exec(context.WithoutCancel(ctx), r.db, `
		WITH counted AS (
			UPDATE import_jobs SET chunks = $2, applied = applied + $3, already_applied = already_applied + $4, rejected = rejected + $5
			WHERE id = $1 AND chunks = $2 - 1 RETURNING id)
		INSERT INTO import_rejections (job_id, row_number, reason)
		SELECT counted.id, r.* FROM counted, unnest($6::int[], $7::jsonb[]) r`,
		r.job, r.reached, t.applied, t.alreadyApplied, len(t.rejections),
		db.Column(t.rejections, func(r Rejection) int { return r.Row }),
		db.Column(t.rejections, func(r Rejection) *model.Error { return r.Reason }))
	return err
}
