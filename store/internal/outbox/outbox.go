// Package outbox keeps pending work as rows, written with the change that causes it
// and deleted only by the commit that does the work.
package outbox

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Add queues work on new subjects, and rings for it after the commit.
func Add(tx *db.Tx, work model.Work, subjects ...int64) {
	if len(subjects) == 0 {
		return
	}
	tx.Queue(`INSERT INTO outbox (work, subject_id) SELECT $1, unnest($2::bigint[])`, work, subjects)
	tx.Ring(work)
}

// Schedule makes work due after a delay, whether or not it was queued or claimed already.
// It waits for a consumer that is working on the row, so that the request can't be lost.
func Schedule(tx *db.Tx, work model.Work, delay time.Duration, subjects ...int64) {
	if len(subjects) == 0 {
		return
	}
	tx.Queue(`
		INSERT INTO outbox (work, subject_id, due_at)
		SELECT $1, subject, clock_timestamp() + $3 FROM (SELECT DISTINCT unnest($2::bigint[]) ORDER BY 1) s (subject)
		ON CONFLICT (work, subject_id) DO UPDATE SET due_at = excluded.due_at, claimed_by = NULL, claimed_at = NULL`,
		work, subjects, delay)
	if delay == 0 {
		tx.Ring(work)
	}
}

// Renew makes work due now as if it were new, whether it was claimed, failing or lost. It never waits:
// a row that someone is working on this instant is left to them.
func Renew(tx *db.Tx, work model.Work, subjects ...int64) {
	if len(subjects) == 0 {
		return
	}
	tx.Queue(`
		UPDATE outbox SET due_at = least(due_at, queued_at), claimed_by = NULL, claimed_at = NULL, failures = 0, failing_since = NULL
		WHERE work = $1 AND subject_id = ANY (ARRAY(
			SELECT subject_id FROM outbox WHERE work = $1 AND subject_id = ANY ($2) FOR UPDATE SKIP LOCKED))`, work, subjects)
	tx.Queue(`
		INSERT INTO outbox (work, subject_id) SELECT $1, subject FROM unnest($2::bigint[]) subject
		WHERE (SELECT true FROM outbox WHERE work = $1 AND subject_id = subject) IS NULL ON CONFLICT DO NOTHING`, work, subjects)
	tx.Ring(work)
}

// Withdraw drops queued work that nobody has in hand. It never waits, so consumers must still
// recognise work that has become pointless.
func Withdraw(tx *db.Tx, work model.Work, subjects ...int64) {
	if len(subjects) == 0 {
		return
	}
	tx.Queue(`
		DELETE FROM outbox WHERE work = $1 AND subject_id = ANY (ARRAY(
			SELECT subject_id FROM outbox WHERE work = $1 AND subject_id = ANY ($2) AND claimed_by IS NULL
			FOR UPDATE SKIP LOCKED))`, work, subjects)
}

// Advance makes due now all work of a kind that was put off by less than within, and rings if there is any.
// It runs by itself, after the commit of what that work was waiting for.
func Advance(ctx context.Context, d *db.DB, work model.Work, within time.Duration) error {
	advanced, err := db.Exec(ctx, d, `
		UPDATE outbox SET due_at = now() WHERE work = $1 AND subject_id = ANY (ARRAY(
			SELECT subject_id FROM outbox WHERE work = $1 AND due_at BETWEEN now() AND now() + $2 FOR UPDATE SKIP LOCKED))`, work, within)
	if advanced > 0 {
		d.Ring(work)
	}
	return err
}
