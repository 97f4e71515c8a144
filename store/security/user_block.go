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

func applyUnblock(ctx context.Context, tx *db.Tx, write *actionWrite) error {
	return change(ctx, tx, model.Conflict("security.not_blocked", "Login", write.In.Login),
		`UPDATE users SET blocked_at = NULL WHERE id = $1 AND blocked_at IS NOT NULL`, write.In.userID)
}

func undoUnblock(ctx context.Context, tx *db.Tx, write undoing) error {
	userID, _, err := db.Value[int64](ctx, tx, `SELECT id FROM users WHERE key = $1`, model.CodeKey(write.Out.Login))
	if err != nil {
		return err
	}
	gate.Fence(tx, nil, []int64{userID})
	return shutOut(ctx, tx, &actionWrite{In: action{userID: userID}})
}
