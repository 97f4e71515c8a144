package security

import (
	"context"
	"time"

	"surtido/store/accounts"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

var (
	block   = declareFenced("security.block", applyBlock, gate.UndoWith(undoBlock))
	unblock = declare("security.unblock", applyUnblock, gate.UndoWith(undoUnblock))
)

// Block ends the sessions and tokens of the target's user, and lets them open no more.
func (s *Security) Block(ctx context.Context, actor model.Actor, target Target, note string) error {
	return s.do(ctx, block, actor, target, action{Note: note})
}

// Unblock lets the target's user sign in again.
func (s *Security) Unblock(ctx context.Context, actor model.Actor, target Target) error {
	return s.do(ctx, unblock, actor, target, action{})
}

func applyBlock(ctx context.Context, tx *db.Tx, write *actionWrite) error {
	wasBlocked, err := blockOther(ctx, tx, write)
	if err == nil && wasBlocked {
		return model.Conflict("security.already_blocked", "Login", write.In.Login)
	}
	return err
}

func blockOther(ctx context.Context, tx *db.Tx, write *actionWrite) (wasBlocked bool, err error) {
	if write.In.userID == write.Actor.ID {
		return false, model.Conflict("security.own_block")
	}
	wasBlocked, _, err = db.Value[bool](ctx, tx, `SELECT blocked_at IS NOT NULL FROM users WHERE id = $1`, write.In.userID)
	if err != nil {
		return false, err
	}
	return wasBlocked, shutOut(ctx, tx, write)
}

// shutOut needs the user's exclusive fence. It renews an earlier block, so that undoing that one doesn't lift this one.
func shutOut(ctx context.Context, tx *db.Tx, write *actionWrite) (err error) {
	accounts.EndSessionsOf(tx, write.In.userID)
	write.Out.BlockedAt, _, err = db.Value[time.Time](ctx, tx,
		`UPDATE users SET blocked_at = clock_timestamp() WHERE id = $1 RETURNING blocked_at`, write.In.userID)
	return err
}

func undoBlock(_ context.Context, tx *db.Tx, write undoing) error {
	tx.Queue(`UPDATE users SET blocked_at = NULL WHERE key = $1 AND blocked_at = $2`, model.CodeKey(write.Out.Login), write.Out.BlockedAt)
	return nil
}

// applyUnblock journals the time of the block that it lifts, which is what names that block.
func applyUnblock(ctx context.Context, tx *db.Tx, write *actionWrite) (err error) {
	var lifted bool
	write.Out.BlockedAt, lifted, err = db.Value[time.Time](ctx, tx, `
		UPDATE users u SET blocked_at = NULL FROM (SELECT id, blocked_at FROM users WHERE id = $1 AND blocked_at IS NOT NULL FOR NO KEY UPDATE) was
		WHERE u.id = was.id RETURNING was.blocked_at`, write.In.userID)
	if err == nil && !lifted {
		return model.Conflict("security.not_blocked", "Login", write.In.Login)
	}
	return err
}

// undoUnblock brings back the same block, so that it can be undone in its turn, or renews a later one.
// A later unblock that isn't being undone stands.
func undoUnblock(ctx context.Context, tx *db.Tx, write undoing) error {
	userID, _, err := db.Value[int64](ctx, tx, `SELECT id FROM users WHERE key = $1`, model.CodeKey(write.Out.Login))
	if err != nil {
		return err
	}
	gate.Fence(tx, nil, []int64{userID})
	tx.Queue(`SELECT FROM users WHERE id = $1 FOR NO KEY UPDATE`, userID)
	overruled, _, err := db.Value[bool](ctx, tx, `
		SELECT EXISTS (
			SELECT FROM journal undone JOIN journal later USING (operation, subject)
			WHERE undone.id = $1 AND later.at > undone.at AND NOT EXISTS (SELECT FROM reactions WHERE journal_id = later.id AND closed_at IS NULL))`,
		write.EntryID)
	if err != nil || overruled {
		return err
	}
	accounts.EndSessionsOf(tx, userID)
	tx.Queue(`UPDATE users SET blocked_at = CASE WHEN blocked_at IS NULL THEN $2 ELSE clock_timestamp() END WHERE id = $1`, userID, write.Out.BlockedAt)
	return nil
}
