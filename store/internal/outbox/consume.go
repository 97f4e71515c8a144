package outbox

import (
	"context"
	"log/slog"
	"strings"
	"time"

	"surtido/internal/flow"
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

// Consume takes whatever is due, up to MaxSet rows, through handle in one transaction that also ends
// them, and reports whether more may be waiting. Handle may queue the same work again.
func Consume(ctx context.Context, d *db.DB, work model.Work, handle Handler) (more bool, err error) {
	return take(ctx, d, work, MaxSet, func(ctx context.Context, tx *db.Tx, rows []model.Claim) error {
		Done(tx, work, Subjects(rows)...)
		return handle(ctx, tx, Subjects(rows))
	})
}

// Subjects lists what the rows are about.
func Subjects(rows []model.Claim) []int64 {
	return db.Column(rows, func(row model.Claim) int64 { return row.Subject })
}

type rowsHandler func(ctx context.Context, tx *db.Tx, rows []model.Claim) error

const selectRows = `SELECT subject_id, queued_at, statement_timestamp(), failures FROM outbox
	WHERE work = $1 AND due_at <= statement_timestamp() `

// take locks due rows and gives them to handle. If the set fails, each row is tried alone, and one that
// fails alone is put off and kept out of later sets: a bad row neither fails nor slows its neighbours.
func take(ctx context.Context, d *db.DB, work model.Work, limit int, handle rowsHandler) (more bool, err error) {
	var due, alone []model.Claim
	err = d.Transact(ctx, func(tx *db.Tx) error {
		tx.LimitLockWait(setLockWait)
		due, err = db.All[model.Claim](ctx, tx, selectRows+`ORDER BY due_at LIMIT $2 FOR UPDATE SKIP LOCKED`, work, limit)
		if err != nil {
			return err
		}
		var set []model.Claim
		for _, row := range due {
			if row.Failures == 0 {
				set = append(set, row)
			} else {
				alone = append(alone, row)
			}
		}
		return guarded(ctx, tx, set, handle)
	})
	if err != nil {
		if len(due) == 0 || db.IsUnreachable(err) || ctx.Err() != nil {
			return false, err
		}
		alone = due
	}
	for _, row := range alone {
		if err := takeAlone(ctx, d, work, row.Subject, handle); err != nil {
			return false, err
		}
	}
	return len(due) == limit, nil
}

func takeAlone(ctx context.Context, d *db.DB, work model.Work, subject int64, handle rowsHandler) error {
	failure := d.Transact(ctx, func(tx *db.Tx) error {
		tx.LimitLockWait(aloneLockWait)
		rows, err := db.All[model.Claim](ctx, tx, selectRows+`AND subject_id = $2 FOR UPDATE SKIP LOCKED`, work, subject)
		if err != nil {
			return err
		}
		return guarded(ctx, tx, rows, handle)
	})
	if failure == nil || db.IsUnreachable(failure) || ctx.Err() != nil {
		return failure
	}
	longest := time.Second
	if !db.IsContended(failure) {
		longest = maxBackoff
		slog.ErrorContext(ctx, "work failed and will be tried again", "work", work, "subject", subject, "error", failure)
	}
	reason, _, _ := strings.Cut(failure.Error(), "\n")
	return d.Transact(ctx, func(tx *db.Tx) error {
		Fail(tx, work, model.Claim{Subject: subject}, reason, Backoff{firstBackoff, longest})
		return nil
	})
}

// guarded makes a panic the failure of these rows, not of the process.
func guarded(ctx context.Context, tx *db.Tx, rows []model.Claim, handle rowsHandler) error {
	if len(rows) == 0 {
		return nil
	}
	return flow.Recovering(func() error { return handle(ctx, tx, rows) })
}

// Done ends work.
func Done(tx *db.Tx, work model.Work, subjects ...int64) {
	if len(subjects) > 0 {
		tx.Queue(`DELETE FROM outbox WHERE work = $1 AND subject_id = ANY ($2)`, work, subjects)
	}
}

// Backoff is the wait after a failure: it doubles each time, from First up to Longest.
type Backoff struct{ First, Longest time.Duration }

// Fail notes why work failed, and puts it off. It never waits, and leaves alone a row that has been claimed again.
func Fail(tx *db.Tx, work model.Work, claim model.Claim, reason string, backoff Backoff) {
	tx.Queue(`
		UPDATE outbox SET failures = failures + 1, last_error = $4, claimed_by = NULL, claimed_at = NULL,
			failing_since = coalesce(failing_since, claimed_at, clock_timestamp()),
			due_at = clock_timestamp() + least($5::interval * 2 ^ least(failures, 20), $6::interval)
		WHERE work = $1 AND subject_id = (
			SELECT subject_id FROM outbox WHERE work = $1 AND subject_id = $2 AND (claimed_at = $3 OR $7) FOR UPDATE SKIP LOCKED)`,
		work, claim.Subject, claim.ClaimedAt, model.Clip(reason, model.MaxNoteLength), backoff.First, backoff.Longest, claim.ClaimedAt.IsZero())
}
