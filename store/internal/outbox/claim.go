package outbox

import (
	"context"
	"log/slog"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// A claim that nobody settles or hands back ends by itself after this long.
const lease = model.CallTimeout + 10*time.Second

// Prepare turns due rows into calls. It ends or puts off, in tx, each row that it makes no call for.
type Prepare func(ctx context.Context, tx *db.Tx, claims []model.Claim) ([]model.Call, error)

// Claim commits this process's claim on up to limit due rows, so that it can call an outside system
// about them with no transaction open. It may return calls together with an error.
func Claim(ctx context.Context, d *db.DB, work model.Work, limit int, prepare Prepare) (calls []model.Call, more bool, err error) {
	more, err = take(ctx, d, work, min(limit, MaxSet), func(ctx context.Context, tx *db.Tx, claims []model.Claim) error {
		prepared, err := prepare(ctx, tx, claims)
		if err != nil {
			return err
		}
		tx.Queue(`UPDATE outbox SET claimed_by = $3, claimed_at = $4, due_at = $4::timestamptz + $5 WHERE work = $1 AND subject_id = ANY ($2)`,
			work, db.Column(prepared, func(c model.Call) int64 { return c.Subject }), d.Process, claims[0].ClaimedAt, lease)
		tx.AfterCommit(func() { calls = append(calls, prepared...) })
		return nil
	})
	return calls, more, err
}

// Settle records answers in one transaction that, like a consumer's, waits only briefly for locks.
func Settle(ctx context.Context, d *db.DB, record func(*db.Tx) error) error {
	return d.Transact(ctx, func(tx *db.Tx) error {
		tx.LimitLockWait(setLockWait)
		return guarded(ctx, tx, []model.Claim{{}}, func(context.Context, *db.Tx, []model.Claim) error { return record(tx) })
	})
}

// SettleUntilAccepted ends the work of accepted calls, with onAccepted's effects if it is set, and has the others made again.
func SettleUntilAccepted(ctx context.Context, d *db.DB, work model.Work, answers []model.Answer, onAccepted Handler) error {
	return Settle(ctx, d, func(tx *db.Tx) error {
		var accepted []int64
		for _, answer := range answers {
			if answer.Accepted {
				accepted = append(accepted, answer.Subject)
			} else {
				slog.WarnContext(ctx, "call not accepted; it will be repeated", "type", answer.Type, "id", answer.Key, "reason", answer.Reason)
				Fail(tx, work, answer.Claim, answer.Reason, Backoff{500 * time.Millisecond, 30 * time.Second})
			}
		}
		if Done(tx, work, accepted...); onAccepted == nil || len(accepted) == 0 {
			return nil
		}
		return onAccepted(ctx, tx, accepted)
	})
}

// HandBack frees the claims of processes that are gone, for a peer to take at once. It never waits.
func HandBack(ctx context.Context, d *db.DB, processes ...string) error {
	works, err := db.Values[model.Work](ctx, d, `
		WITH freed AS (
			UPDATE outbox SET due_at = queued_at, claimed_by = NULL, claimed_at = NULL
			WHERE (work, subject_id) IN (SELECT work, subject_id FROM outbox WHERE claimed_by = ANY ($1) AND claimed_by IS NOT NULL FOR UPDATE SKIP LOCKED)
			RETURNING work)
		SELECT DISTINCT work FROM freed`, processes)
	for _, work := range works {
		d.Ring(work)
	}
	return err
}
