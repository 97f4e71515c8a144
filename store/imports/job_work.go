package imports

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	"surtido/internal/flow"
	"surtido/internal/table"
	"surtido/store/internal/db"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

const (
	// A worker holds a job by putting off its outbox row. If it dies, the row falls due again within a lease.
	lease       = 6 * time.Second
	previewRows = 10
)

// Work takes one waiting job to the end of its dry run or its import, and reports whether it found one.
func (i *Imports) Work(ctx context.Context) (more bool, err error) {
	id, found, err := db.Value[int64](ctx, i.db, `
		UPDATE outbox SET due_at = clock_timestamp() + $2, claimed_by = $3, claimed_at = clock_timestamp()
		WHERE work = $1 AND subject_id = (
			SELECT subject_id FROM outbox WHERE work = $1 AND due_at <= statement_timestamp() ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED)
		RETURNING subject_id`, model.WorkImport, lease, i.db.Process)
	if !found || err != nil {
		return false, err
	}
	defer i.keepLease(ctx, id)()

	job, err := i.takeOver(ctx, id)
	if err != nil || !job.State.Busy() {
		return err == nil, err
	}
	var end ending
	err = flow.Recovering(func() (err error) {
		end, err = i.pass(ctx, job)
		return err
	})
	switch {
	case err == nil:
	case ctx.Err() != nil, model.IsKind(err, model.KindUnavailable), job.Describe().Name == "":
		return false, err // For whoever takes the job next, perhaps a newer version.
	default:
		end = interrupted(ctx, job, err)
	}
	return true, i.finish(ctx, job, end)
}

func (i *Imports) keepLease(ctx context.Context, id int64) (release func()) {
	ctx, cancel := context.WithCancel(ctx)
	var renewing sync.WaitGroup
	renewing.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(lease / 3):
				// If this fails, another worker takes over, and the job's pass keeps the two apart.
				_, _ = db.Exec(ctx, i.db, `UPDATE outbox SET due_at = clock_timestamp() + $3 WHERE work = $1 AND subject_id = $2 AND claimed_by = $4`,
					model.WorkImport, id, lease, i.db.Process)
			}
		}
	})
	return func() {
		cancel()
		renewing.Wait()
	}
}

// takeOver begins a new pass over a busy job, or ends the work on any other.
func (i *Imports) takeOver(ctx context.Context, id int64) (job Job, err error) {
	err = i.db.Transact(ctx, func(tx *db.Tx) error {
		if job, _, err = db.First[Job](ctx, tx, `SELECT `+jobColumns+` FROM import_jobs WHERE id = $1 FOR UPDATE`, id); err != nil {
			return err
		}
		if !job.State.Busy() {
			outbox.Done(tx, model.WorkImport, id)
			return nil
		}
		if job.State == Checking {
			startOver(tx, id)
			job.Chunks = 0
		}
		job.Pass++
		tx.Queue(`UPDATE import_jobs SET pass = $2 WHERE id = $1`, id, job.Pass)
		return nil
	})
	return job, err
}

// ending is how a pass leaves its job.
type ending struct {
	state   State
	failure *model.Error
	preview []PreviewRow
}

func (i *Imports) pass(ctx context.Context, job Job) (end ending, err error) {
	actor, err := i.accounts.Admit(ctx, job.SessionID)
	if err != nil {
		return end, err
	}
	k, err := kindFor(actor, job.Kind)
	if err != nil {
		return end, err
	}
	file, err := i.openFile(ctx, job)
	if err != nil {
		return end, err
	}
	r := i.newRun(actor, job, file)
	rejected, err := db.Values[int](ctx, i.db, `SELECT row_number FROM import_rejections WHERE job_id = $1`, job.ID)
	if err != nil {
		return end, err
	}
	for _, row := range rejected {
		r.rejected[row] = true
	}
	var changing []int
	r.report = func(t tally) {
		changing = append(changing, t.applied[:min(len(t.applied), previewRows-len(changing))]...)
	}
	if err := k.apply(ctx, r); err != nil || job.State == Importing {
		return ending{state: Done}, err
	}
	preview, err := previewOf(file, changing)
	return ending{state: Checked, preview: preview}, err
}

func previewOf(file *table.Table, rows []int) (preview []PreviewRow, _ error) {
	for row, err := range file.Rows() {
		if err != nil || len(preview) == len(rows) {
			return preview, err
		}
		if slices.Contains(rows, row.Number) {
			cells, values := row.Excerpt(len(file.Header)), map[string]string{}
			for name, position := range file.Mapping {
				values[name] = cells[position-1]
			}
			preview = append(preview, PreviewRow{Row: row.Number, Values: values})
		}
	}
	return preview, nil
}

// interrupted leaves a job where a person can try it again.
func interrupted(ctx context.Context, job Job, err error) ending {
	end := ending{state: Stopped, failure: model.AsError(err)}
	if job.State == Checking {
		end.state = Mapping
	}
	if end.failure == nil && !errors.Is(err, errStopped) {
		slog.ErrorContext(ctx, "import failed", "job", job.ID, "error", err)
		end.failure = model.Unavailable("import.failed")
	}
	return end
}

// finish ends a pass, unless the job has passed to other hands.
func (i *Imports) finish(ctx context.Context, job Job, end ending) error {
	return i.db.Transact(ctx, func(tx *db.Tx) error {
		rejected, ours, err := db.Value[int](ctx, tx, `
			UPDATE import_jobs SET state = $3, failure = $4, preview = $5 WHERE id = $1 AND pass = $2 RETURNING rejected`,
			job.ID, job.Pass, end.state, end.failure, end.preview)
		if !ours {
			return err
		}
		if end.state == Done && rejected == 0 {
			tx.Queue(`DELETE FROM import_files WHERE job_id = $1`, job.ID)
		}
		outbox.Done(tx, model.WorkImport, job.ID)
		tx.Publish(Topic(job.ID))
		return err
	})
}
