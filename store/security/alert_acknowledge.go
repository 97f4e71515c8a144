package security

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

var (
	acknowledge = declare("security.acknowledge", applyAcknowledgement, gate.UndoWith(undoAcknowledgement))
	addNote     = declare("security.note", func(context.Context, *db.Tx, *actionWrite) error { return nil }, gate.NeedsPerson())
)

// Acknowledge tells everyone else that the actor is looking into an alert.
func (s *Security) Acknowledge(ctx context.Context, actor model.Actor, alertID int64) error {
	return s.do(ctx, acknowledge, actor, Target{AlertID: alertID}, action{})
}

// AddNote adds to an alert's history, which is read from the journal.
func (s *Security) AddNote(ctx context.Context, actor model.Actor, alertID int64, note string) error {
	if err := requireNote(actor, note); err != nil {
		return err
	}
	return s.do(ctx, addNote, actor, Target{AlertID: alertID}, action{Note: note})
}

func applyAcknowledgement(ctx context.Context, tx *db.Tx, write *actionWrite) error {
	return change(ctx, tx, model.Conflict("security.already_taken"),
		`UPDATE alerts SET acknowledged_by = $2 WHERE id = $1 AND acknowledged_by IS NULL AND resolved_at IS NULL`, write.In.AlertID, write.Actor.ID)
}

func undoAcknowledgement(_ context.Context, tx *db.Tx, write undoing) error {
	tx.Queue(`UPDATE alerts SET acknowledged_by = NULL WHERE id = $1`, write.Out.AlertID)
	return nil
}
