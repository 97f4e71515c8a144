package imports

import (
	"context"
	"strconv"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// State is where a job stands.
type State string

// The states, in the order of a job's life. A stopped job can go on importing.
const (
	Mapping   State = "mapping"  // a person must say which column is which
	Checking  State = "checking" // the dry run
	Checked   State = "checked"  // a person must confirm
	Importing State = "importing"
	Stopped   State = "stopped"
	Done      State = "done"
)

// Confirmed reports whether the job may have changed anything.
func (s State) Confirmed() bool { return s == Importing || s == Stopped || s == Done }

// Busy reports whether the job is a worker's.
func (s State) Busy() bool { return s == Checking || s == Importing }

// Job is one import. Looking at it costs the same at any size.
type Job struct {
	ID        int64
	Kind      string
	Name      string
	CreatedAt time.Time
	State     State
	Failure   *model.Error // why it stopped, unless a person stopped it
	Pass      int          // its version
	Rows      int
	Counts
	Headings []Heading
	Mapping  map[string]int // a column's name to a heading's position
	Preview  []PreviewRow   // the first rows that would change something
	HasFile  bool

	Chunks      int // counted so far
	SessionID   int64
	ConfirmedAt *time.Time
}

// Heading is one of the file's own columns.
type Heading struct {
	Position int // from 1
	Text     string
	Example  string
}

// PreviewRow is a row as the file has it, by the names of the columns that it is read into.
type PreviewRow struct {
	Row    int
	Values map[string]string
}

// Describe describes the job's kind.
func (j Job) Describe() Kind {
	k, _ := kindByName(j.Kind) // One that only a newer version knows has no columns.
	return k.describe()
}

// Topic is published when the job moves.
func Topic(jobID int64) string { return "import:" + strconv.FormatInt(jobID, 10) }

const jobColumns = `id, kind, name, created_at, state, failure, pass, rows, applied, already_applied, rejected, headings, mapping, preview,
	EXISTS (SELECT FROM import_files WHERE job_id = id), chunks, coalesce(session_id, 0), confirmed_at`

// Job finds one of the actor's own jobs.
func (i *Imports) Job(ctx context.Context, actor model.Actor, id int64) (Job, error) {
	return findJob(ctx, i.db, actor, id, "")
}

func findJob(ctx context.Context, q db.Querier, actor model.Actor, id int64, lock string) (Job, error) {
	job, found, err := db.First[Job](ctx, q, `SELECT `+jobColumns+` FROM import_jobs WHERE id = $1 AND actor_id = $2 `+lock, id, actor.ID)
	if err != nil {
		return Job{}, err
	}
	if !found {
		return Job{}, model.NotFound("error.not_found")
	}
	// Its rows are no longer for someone who has changed jobs.
	_, err = kindFor(actor, job.Kind)
	return job, err
}

// Jobs lists the actor's own jobs, newest first. next is the before of the following page, and zero on the last.
func (i *Imports) Jobs(ctx context.Context, actor model.Actor, before int64) (jobs []Job, next int64, err error) {
	if err := actor.Require(model.UseFiles); err != nil {
		return nil, 0, err
	}
	const size = 20
	jobs, err = db.All[Job](ctx, i.db, `
		SELECT `+jobColumns+` FROM import_jobs WHERE actor_id = $1 AND id < coalesce(nullif($2::bigint, 0), 1e18::bigint)
		ORDER BY id DESC LIMIT $3`, actor.ID, before, size+1)
	if len(jobs) > size {
		return jobs[:size], jobs[size-1].ID, err
	}
	return jobs, 0, err
}

// Report is a job with one page of its rejected rows.
type Report struct {
	Job
	Rejections []Rejection
	Next       int64 // the afterRow of the following page; zero on the last
}

// Report gives one of the actor's own jobs, and its rejected rows from the one that follows afterRow.
func (i *Imports) Report(ctx context.Context, actor model.Actor, id, afterRow int64) (report Report, err error) {
	const size = 50
	if report.Job, err = i.Job(ctx, actor, id); err != nil {
		return report, err
	}
	if report.Rejections, err = i.rejections(ctx, id, afterRow, size+1); len(report.Rejections) > size {
		report.Rejections, report.Next = report.Rejections[:size], int64(report.Rejections[size-1].Row)
	}
	return report, err
}

func (i *Imports) rejections(ctx context.Context, id, afterRow int64, limit int) ([]Rejection, error) {
	return db.All[Rejection](ctx, i.db, `
		SELECT row_number, reason FROM import_rejections WHERE job_id = $1 AND row_number > $2::bigint ORDER BY row_number LIMIT $3`,
		id, afterRow, limit)
}
