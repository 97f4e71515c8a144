package outbox

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

const (
	// MaxSet is the most rows that one transaction takes.
	MaxSet = 64

	setLockWait   = 250 * time.Millisecond
	aloneLockWait = 25 * time.Millisecond
	firstBackoff  = 50 * time.Millisecond
	maxBackoff    = 10 * time.Second
)

// Handler does the work for a set of subjects, oldest first, with all its effects in tx.
type Handler func(ctx context.Context, tx *db.Tx, subjects []int64) error

// Consume takes whatever is due, up to MaxSet rows, through handle in one transaction, and reports
// whether more may be waiting. If the set fails, each row is tried alone, and one that fails alone
// is put off and kept out of later sets: a bad row neither fails nor slows its neighbours.
func Consume(ctx context.Context, d *db.DB, work model.Work, handle Handler) (more bool, err error) {
	var due []dueRow
	var alone []int64
	err = d.Transact(ctx, func(tx *db.Tx) error {
		tx.LimitLockWait(setLockWait)
		if due, err = lockDue(ctx, tx, work, MaxSet); err != nil {
			return err
		}
		var set []int64
		for _, row := range due {
			if row.Failures == 0 {
				set = append(set, row.Subject)
			} else {
				alone = append(alone, row.Subject)
			}
		}
		return finish(ctx, tx, work, set, handle)
	})
	if err != nil {
		if len(due) == 0 || db.IsUnreachable(err) || ctx.Err() != nil {
			return false, err
		}
		alone = db.Column(due, func(row dueRow) int64 { return row.Subject })
	}
	for _, subject := range alone {
		if err := consumeAlone(ctx, d, work, subject, handle); err != nil {
			return false, err
		}
	}
	return len(due) == MaxSet, nil
}

type dueRow struct {
	Subject  int64
	Failures int
}

func lockDue(ctx context.Context, tx *db.Tx, work model.Work, limit int) ([]dueRow, error) {
	return db.All[dueRow](ctx, tx, `
		SELECT subject_id, failures FROM outbox WHERE work = $1 AND due_at <= statement_timestamp()
		ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED`, work, limit)
}

func consumeAlone(ctx context.Context, d *db.DB, work model.Work, subject int64, handle Handler) error {
	failure := d.Transact(ctx, func(tx *db.Tx) error {
		tx.LimitLockWait(aloneLockWait)
		set, err := db.Values[int64](ctx, tx,
			`SELECT subject_id FROM outbox WHERE work = $1 AND subject_id = $2 FOR UPDATE SKIP LOCKED`, work, subject)
		if err != nil {
			return err
		}
		return finish(ctx, tx, work, set, handle)
	})
	if failure == nil || db.IsUnreachable(failure) || ctx.Err() != nil {
		return failure
	}
	longest := time.Second
	if !db.IsContended(failure) {
		longest = maxBackoff
		slog.ErrorContext(ctx, "work failed and will be tried again", "work", work, "subject", subject, "error", failure)
	}
	return d.Transact(ctx, func(tx *db.Tx) error {
		Fail(tx, work, subject, failure.Error(), Backoff{firstBackoff, longest})
		return nil
	})
}

// finish deletes the rows first, so that handle may queue the same work again.
func finish(ctx context.Context, tx *db.Tx, work model.Work, subjects []int64, handle Handler) (err error) {
	if len(subjects) == 0 {
		return nil
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	Done(tx, work, subjects...)
	return handle(ctx, tx, subjects)
}

// Done ends work.
func Done(tx *db.Tx, work model.Work, subjects ...int64) {
	if len(subjects) > 0 {
		tx.Queue(`DELETE FROM outbox WHERE work = $1 AND subject_id = ANY ($2)`, work, subjects)
	}
}

// Backoff is the wait after a failure: it doubles each time, from First up to Longest.
type Backoff struct{ First, Longest time.Duration }

// Fail notes why work failed, and puts it off. It never waits.
func Fail(tx *db.Tx, work model.Work, subject int64, reason string, backoff Backoff) {
	tx.Queue(`
		UPDATE outbox SET failures = failures + 1, last_error = $3, claimed_by = NULL, claimed_at = NULL,
			failing_since = coalesce(failing_since, claimed_at, clock_timestamp()),
			due_at = clock_timestamp() + least($4::interval * 2 ^ least(failures, 20), $5::interval)
		WHERE work = $1 AND subject_id = (SELECT subject_id FROM outbox WHERE work = $1 AND subject_id = $2 FOR UPDATE SKIP LOCKED)`,
		work, subject, model.Clip(reason, model.MaxNoteLength), backoff.First, backoff.Longest)
}
