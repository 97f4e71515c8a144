package security

import (
	"context"

	"surtido/store/accounts"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// Only its user can open a session again, and only a person can tell which undone writes to make again.
var (
	endSessions  = declareFenced("security.end_session", applyEnding, gate.NeedsPerson())
	undoSessions = declareFenced("security.undo_session", applyUndoing, gate.NeedsPerson())
)

// EndSessions ends a session, or those of an alert.
func (s *Security) EndSessions(ctx context.Context, actor model.Actor, target Target) error {
	return s.do(ctx, endSessions, actor, target, action{})
}

// BlockAndUndo blocks the user, and has every write of a session, or of an alert's sessions, undone.
func (s *Security) BlockAndUndo(ctx context.Context, actor model.Actor, target Target, note string) error {
	return s.do(ctx, undoSessions, actor, target, action{Note: note})
}

func applyEnding(ctx context.Context, tx *db.Tx, write *actionWrite) error {
	live, err := write.In.sessionIDs(ctx, tx, isLive)
	if err == nil && len(live) == 0 {
		return model.Conflict("security.already_ended")
	}
	accounts.EndSessions(tx, live...)
	return err
}

func applyUndoing(ctx context.Context, tx *db.Tx, write *actionWrite) error {
	sessions, err := write.In.sessionIDs(ctx, tx, `true`)
	if err != nil {
		return err
	}
	if err := orderUndoing(ctx, tx, write, sessions, ""); err != nil {
		return err
	}
	wasBlocked, err := blockOther(ctx, tx, write)
	if err == nil && wasBlocked && write.Out.Undoing == 0 {
		return model.Conflict("security.already_undone")
	}
	return err
}

// orderUndoing queues the reversal of the sessions' writes: those made with one permission, or all of them.
// It needs the user's exclusive fence, so that none is still on its way.
func orderUndoing(ctx context.Context, tx *db.Tx, write *actionWrite, sessions []int64, permission model.Permission) error {
	// An improper one among them must get its whole reaction.
	if err := judgeAllOf(ctx, tx, write.In.userID); err != nil {
		return err
	}
	ids, err := db.Values[int64](ctx, tx, `
		INSERT INTO reactions (journal_id, user_id, session_id, written_at, improper)
		SELECT id, actor_id, session_id, at, false FROM journal WHERE actor_id = $1 AND session_id = ANY ($2) AND $3 IN (permission, '')
		ON CONFLICT DO NOTHING RETURNING journal_id`, write.In.userID, sessions, permission)
	outbox.Add(tx, model.WorkReact, ids...)
	write.Out.Undoing = len(ids)
	if err != nil {
		return err
	}
	own, err := givingBackRole(ctx, tx, write.Actor, ids...)
	tx.Queue(`UPDATE reactions SET next_try_at = NULL, failure = $2 WHERE journal_id = ANY ($1)`, own, errOwnRole())
	return err
}

// givingBackRole picks the proper writes whose reversal would give the actor a role that they had before, or give anyone
// back their access as an administrator or as security. That is for an administrator to order, or security could appoint them.
func givingBackRole(ctx context.Context, tx *db.Tx, actor model.Actor, entries ...int64) ([]int64, error) {
	if actor.Can(model.ManageUsers) {
		return nil, nil
	}
	return db.Values[int64](ctx, tx, `
		SELECT id FROM journal j JOIN reactions ON journal_id = id
		WHERE id = ANY ($1) AND NOT improper AND permission = $2 AND EXISTS (
			SELECT FROM ROWS FROM (jsonb_path_query(j.prior, '$[*]'), jsonb_path_query(j.result, '$.users[*]')) u (was, became)
			WHERE was ->> 'login' = $3 AND was ->> 'role' <> $4
				OR was ->> 'role' IN ('admin', 'security') AND (was -> 'role' <> became -> 'role'
					OR became ? 'disabled' AND NOT was ? 'disabled' OR became ? 'country' AND became -> 'country' IS DISTINCT FROM was -> 'country'))`,
		entries, model.ManageUsers, actor.Login, actor.Role)
}

func errOwnRole() *model.Error { return model.Conflict("security.own_role") }
