package imports

import (
	"context"
	"errors"
	"fmt"

	"surtido/internal/table"
	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/model"
)

// run is one pass over a file.
type run struct {
	*Imports
	actor  model.Actor
	job    Job // as the pass found it; with no id, nothing is recorded
	file   *table.Table
	report func(tally)

	reached  int          // chunks
	rejected map[int]bool // by row
}

var errStopped = errors.New("the job was stopped, or has passed to other hands")

func (i *Imports) newRun(actor model.Actor, job Job, file *table.Table) *run {
	return &run{Imports: i, actor: actor, job: job, file: file, rejected: map[int]bool{}}
}

func (r *run) dryRun() bool { return r.job.State == Checking }

// tally is what became of one chunk's rows.
type tally struct {
	applied        []int
	alreadyApplied int
	rejections     []Rejection
}

func (t *tally) add(row int, outcome catalog.Outcome) {
	switch {
	case outcome.Err != nil:
		t.rejections = append(t.rejections, Rejection{Row: row, Reason: outcome.Err})
	case outcome.Changed:
		t.applied = append(t.applied, row)
	default:
		t.alreadyApplied++
	}
}

// chunk applies the next chunk, unless an earlier pass did, and then counts it. If the process dies in between, the
// next pass sends the same key and gets the same outcomes. The key also ties each journal entry to its job.
func (r *run) chunk(ctx context.Context, apply func(catalog.Batch) (tally, error)) error {
	if r.reached++; r.reached <= r.job.Chunks {
		return nil
	}
	batch := catalog.Batch{Actor: r.actor, DryRun: true}
	if !r.dryRun() {
		batch = catalog.Batch{Actor: r.actor, Key: fmt.Sprintf("import:%d:%d", r.job.ID, r.reached)}
	}
	t, err := apply(batch)
	if err != nil {
		return err
	}
	r.report(t)
	if r.job.ID == 0 {
		return nil
	}
	state, err := r.record(context.WithoutCancel(ctx), t)
	if err == nil && state != r.job.State {
		return errStopped
	}
	return err
}

// record counts a chunk, and gives the job's state, or none if the job is no longer this pass's.
func (r *run) record(ctx context.Context, t tally) (state State, err error) {
	err = r.db.Transact(ctx, func(tx *db.Tx) error {
		tx.Publish(Topic(r.job.ID))
		state, _, err = db.Value[State](ctx, tx, `
			WITH counted AS (
				UPDATE import_jobs SET chunks = $3, applied = applied + $4, already_applied = already_applied + $5, rejected = rejected + $6
				WHERE id = $1 AND pass = $2 RETURNING id, state),
			kept AS (INSERT INTO import_rejections (job_id, row_number, reason) SELECT id, r.* FROM counted, unnest($7::int[], $8::jsonb[]) r)
			SELECT state FROM counted`,
			r.job.ID, r.job.Pass, r.reached, len(t.applied), t.alreadyApplied, len(t.rejections),
			db.Column(t.rejections, func(r Rejection) int { return r.Row }),
			db.Column(t.rejections, func(r Rejection) *model.Error { return r.Reason }))
		return err
	})
	return state, err
}
