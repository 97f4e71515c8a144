package security

import (
	"context"

	"golang.org/x/sync/errgroup"

	"surtido/store/accounts"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// React revokes, blocks, compensates and alerts for the writes that must be undone, and reports whether more
// may be waiting. Each step commits by itself with its time, and does only what is left to do, so any
// process may take over at any point. Each call keeps one connection while its steps use others.
func (s *Security) React(ctx context.Context) (more bool, err error) {
	return outbox.Consume(ctx, s.db, model.WorkReact, func(ctx context.Context, tx *db.Tx, ids []int64) error {
		culprits, err := db.All[culprit](ctx, tx, `
			SELECT id, login, EXISTS (SELECT FROM reactions WHERE user_id = u.id AND `+uncontained+`)
			FROM users u WHERE id = ANY (ARRAY(SELECT user_id FROM reactions WHERE journal_id = ANY ($1) AND next_try_at IS NOT NULL))`, ids)
		if err != nil || len(culprits) == 0 {
			return err
		}
		var all errgroup.Group
		for _, c := range culprits {
			all.Go(func() error { return s.reactTo(ctx, c) })
		}
		if err := all.Wait(); err != nil {
			return err
		}
		tx.Queue(`
			INSERT INTO outbox (work, subject_id, due_at)
			SELECT $1, journal_id, next_try_at FROM reactions WHERE journal_id = ANY ($2) AND next_try_at IS NOT NULL`, model.WorkReact, ids)
		tx.Ring(model.WorkReact)
		return nil
	})
}

type culprit struct {
	ID      int64
	Login   string
	AtLarge bool
}

// uncontained picks the reactions whose user is still to be blocked.
const uncontained = `improper AND blocked_at IS NULL AND next_try_at IS NOT NULL`

func (s *Security) reactTo(ctx context.Context, c culprit) error {
	if c.AtLarge {
		if err := s.revoke(ctx, c.ID); err != nil {
			return err
		}
		if err := s.act(ctx, contain, model.System, action{Login: c.Login, userID: c.ID}); err != nil {
			return err
		}
	}
	return s.compensate(ctx, c.ID)
}

// revoke needs no fence, so it commits at once: from here on, no new write of the user is admitted.
func (s *Security) revoke(ctx context.Context, userID int64) error {
	return s.db.Transact(ctx, func(tx *db.Tx) error {
		begun, err := stamp(ctx, tx, userID, `revoked_at = clock_timestamp()`, `revoked_at IS NULL`)
		if begun {
			accounts.EndSessionsOf(tx, userID)
		}
		return err
	})
}

var contain = declareFenced("security.contain", applyContainment, gate.NeedsPerson())

// applyContainment blocks the user. Every write of theirs that slipped in has committed by now, and joins the reaction.
func applyContainment(ctx context.Context, tx *db.Tx, write *actionWrite) error {
	userID := write.In.userID
	if err := judgeAllOf(ctx, tx, userID); err != nil {
		return err
	}
	begun, err := stamp(ctx, tx, userID, `blocked_at = clock_timestamp(),
		revoked_at = coalesce(revoked_at, (SELECT ended_at FROM sessions WHERE id = session_id), clock_timestamp())`, `true`)
	if write.Unchanged = !begun; err != nil || !begun {
		return err
	}
	return shutOut(ctx, tx, write)
}

// stamp records a step on the user's uncontained reactions, and reports whether any needed it.
func stamp(ctx context.Context, tx *db.Tx, userID int64, step, needed string) (bool, error) {
	stamped, err := db.Exec(ctx, tx, `
		UPDATE reactions SET `+step+` WHERE journal_id = ANY (ARRAY(
			SELECT journal_id FROM reactions WHERE user_id = $1 AND `+uncontained+` AND `+needed+` ORDER BY journal_id FOR UPDATE))`, userID)
	return stamped > 0, err
}
