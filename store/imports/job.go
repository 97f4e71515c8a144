package imports

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Job is an import that has started. Looking at one costs the same at any size.
type Job struct {
	ID        int64
	Kind      string
	Name      string
	StartedAt time.Time
	Rows      int
	Counts
	Chunks int // done so far
}

// Done reports whether every row has been dealt with.
func (j Job) Done() bool { return j.Applied+j.AlreadyApplied+j.Rejected == j.Rows }

// Start records a job for a file, and applies nothing yet.
func (i *Imports) Start(ctx context.Context, actor model.Actor, file *File) (int64, error) {
	if err := file.Complete(); err != nil {
		return 0, err
	}
	id, _, err := db.Value[int64](ctx, i.db,
		`INSERT INTO import_jobs (kind, name, actor_id, rows) VALUES ($1, $2, nullif($3::bigint, 0), $4) RETURNING id`,
		file.kind.name, file.name, actor.ID, file.Len)
	return id, err
}

// Resume applies what a job has left. It must be given the job's own file, opened in the same way.
func (i *Imports) Resume(ctx context.Context, actor model.Actor, id int64, file *File) error {
	job, err := i.Job(ctx, actor, id)
	if err != nil {
		return err
	}
	rows, err := db.Values[int](ctx, i.db, `SELECT row_number FROM import_rejections WHERE job_id = $1`, id)
	if err != nil {
		return err
	}
	r := &run{Imports: i, actor: actor, file: file, job: id, done: job.Chunks, rejected: map[int]bool{}, report: func(tally) {}}
	for _, row := range rows {
		r.rejected[row] = true
	}
	return file.kind.apply(ctx, r)
}

// Job finds one of the actor's own jobs.
func (i *Imports) Job(ctx context.Context, actor model.Actor, id int64) (Job, error) {
	job, found, err := db.First[Job](ctx, i.db, `
		SELECT id, kind, name, started_at, rows, applied, already_applied, rejected, chunks FROM import_jobs
		WHERE id = $1 AND (actor_id = $2 OR actor_id IS NULL AND $3)`, id, actor.ID, actor.IsSystem())
	if err == nil && !found {
		err = model.NotFound("error.not_found")
	}
	return job, err
}

// Rejections gives up to limit of a job's rejected rows, in order, from the one that follows afterRow.
func (i *Imports) Rejections(ctx context.Context, actor model.Actor, id int64, afterRow, limit int) ([]Rejection, error) {
	if _, err := i.Job(ctx, actor, id); err != nil {
		return nil, err
	}
	return db.All[Rejection](ctx, i.db, `
		SELECT row_number, reason FROM import_rejections WHERE job_id = $1 AND row_number > $2 ORDER BY row_number LIMIT $3`,
		id, afterRow, limit)
}
