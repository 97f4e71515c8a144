package security

import (
	"context"
	"log/slog"
	"time"

	"surtido/store/internal/alerts"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

var retryBackoff = outbox.Backoff{First: time.Second, Longest: 5 * time.Minute}

// attempt is one try at undoing a write.
type attempt struct {
	JournalID int64        `json:"journal_id"`
	Failure   *model.Error `json:"failure"`
	Again     bool         `json:"again"`
}

// compensate undoes one set of the user's writes, newest first, and then alerts. Ids are taken before locks
// and times after them, so only the times give the order in which writes took effect.
func (s *Security) compensate(ctx context.Context, userID int64) error {
	ids, err := db.Values[int64](ctx, s.db, `
		SELECT journal_id FROM reactions WHERE user_id = $1 AND next_try_at <= statement_timestamp() AND NOT (`+uncontained+`)
		ORDER BY written_at DESC, journal_id DESC LIMIT $2`, userID, outbox.MaxSet)
	if err != nil || len(ids) == 0 {
		return err
	}
	attempts := make([]attempt, len(ids))
	var failure *model.Error
	for i, id := range ids {
		// Waiting for the same lock once for each write would hold up the alert.
		if failure == nil || failure.Kind != model.KindUnavailable {
			failure = s.tryReversal(ctx, id)
		}
		attempts[i] = attempt{id, failure, failure != nil && failure.Key != gate.PersonNeeded}
	}
	return s.db.Transact(ctx, func(tx *db.Tx) error { return report(ctx, tx, attempts) })
}

func (s *Security) tryReversal(ctx context.Context, id int64) *model.Error {
	err := s.Reverse(ctx, id)
	if err == nil || model.AsError(err) != nil {
		return model.AsError(err)
	}
	if ctx.Err() == nil {
		slog.ErrorContext(ctx, "reversal failed and will be tried again", "entry", id, "error", err)
	}
	return model.Conflict("security.reversal_broke")
}

// markReversed commits with the reversal itself, so that a write is never both undone and closed by hand.
func markReversed(ctx context.Context, tx *db.Tx, entryID int64) error {
	closed, _, err := db.Value[bool](ctx, tx, `
		UPDATE reactions SET reversed_at = CASE WHEN closed_at IS NULL THEN clock_timestamp() END
		WHERE journal_id = $1 RETURNING closed_at IS NOT NULL`, entryID)
	if closed {
		return model.Conflict("security.not_pending")
	}
	return err
}

// report notes how attempts went, and raises the alert of each improper write that has had none.
func report(ctx context.Context, tx *db.Tx, attempts []attempt) error {
	type reported struct {
		JournalID, SessionID int64
		Operation            string
		Improper, Reversed   bool
	}
	tx.Queue(`SELECT FROM reactions WHERE journal_id = ANY ($1) ORDER BY journal_id FOR UPDATE`,
		db.Column(attempts, func(a attempt) int64 { return a.JournalID }))
	all, err := db.All[reported](ctx, tx, `
		UPDATE reactions r SET failure = a.failure, failures = failures + (a.failure IS NOT NULL)::int,
			alerted_at = coalesce(alerted_at, CASE WHEN improper THEN clock_timestamp() END),
			next_try_at = CASE WHEN a.again AND reversed_at IS NULL AND closed_at IS NULL
				THEN clock_timestamp() + least($2::interval * 2 ^ least(failures, 20), $3::interval) END
		FROM jsonb_to_recordset($1) a (journal_id bigint, failure jsonb, again boolean) WHERE r.journal_id = a.journal_id
		RETURNING r.journal_id, session_id, (SELECT operation FROM journal WHERE id = r.journal_id), improper, reversed_at IS NOT NULL`,
		attempts, retryBackoff.First, retryBackoff.Longest)
	if err != nil {
		return err
	}
	var raised []alerts.Alert
	for _, r := range all {
		alert := alerts.Alert{Kind: model.AlertImproperWrite, SessionID: r.SessionID, JournalID: r.JournalID, Operation: r.Operation, Reversal: "pending"}
		if r.Reversed {
			alert.Reversal = "done"
		}
		if r.Improper {
			raised = append(raised, alert)
		}
	}
	tx.Publish(model.TopicAlerts)
	return alerts.Raise(ctx, tx, raised...)
}
