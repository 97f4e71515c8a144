package security

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

var (
	retryReversal = declare("security.retry_reversal", applyRetry, gate.NeedsPerson())
	closeReversal = declare("security.close_reversal", applyClosing, gate.UndoWith(undoClosing))
)

// isPending picks the reactions whose reversal has failed and is still owed.
const isPending = `failure IS NOT NULL AND reversed_at IS NULL AND closed_at IS NULL`

// RetryReversal has a pending reversal tried again now.
func (s *Security) RetryReversal(ctx context.Context, actor model.Actor, entryID int64) error {
	return s.do(ctx, retryReversal, actor, Target{EntryID: entryID}, action{})
}

// CloseReversal ends the tries at a pending reversal. The note says what was done instead.
func (s *Security) CloseReversal(ctx context.Context, actor model.Actor, entryID int64, note string) error {
	if err := requireNote(actor, note); err != nil {
		return err
	}
	return s.do(ctx, closeReversal, actor, Target{EntryID: entryID}, action{Note: note})
}

func applyRetry(ctx context.Context, tx *db.Tx, write *actionWrite) error {
	switch own, err := givingBackRole(ctx, tx, write.Actor, write.In.EntryID); {
	case err != nil:
		return err
	case len(own) > 0:
		return errOwnRole()
	}
	// The outbox row comes first, as it does for React.
	outbox.Schedule(tx, model.WorkReact, 0, write.In.EntryID)
	return change(ctx, tx, model.Conflict("security.not_pending"),
		`UPDATE reactions SET next_try_at = now() WHERE journal_id = $1 AND `+isPending, write.In.EntryID)
}

func applyClosing(ctx context.Context, tx *db.Tx, write *actionWrite) error {
	outbox.Withdraw(tx, model.WorkReact, write.In.EntryID)
	return change(ctx, tx, model.Conflict("security.not_pending"), `
		UPDATE reactions SET closed_at = clock_timestamp(), closed_by = $2, note = $3, next_try_at = NULL WHERE journal_id = $1 AND `+isPending,
		write.In.EntryID, write.Actor.ID, write.In.Note)
}

func undoClosing(_ context.Context, tx *db.Tx, write undoing) error {
	outbox.Schedule(tx, model.WorkReact, 0, write.Out.EntryID)
	tx.Queue(`UPDATE reactions SET closed_at = NULL, closed_by = NULL, note = '', next_try_at = now() WHERE journal_id = $1`, write.Out.EntryID)
	return nil
}
