package security

import (
	"context"

	"surtido/store/chain"
	"surtido/store/internal/db"
	"surtido/store/model"
)

// Judge gives a verdict on the journal entries that await one, and reports whether more may be waiting.
func (s *Security) Judge(ctx context.Context) (more bool, err error) {
	return chain.Clear(ctx, s.detector, model.WorkJudge, func(ctx context.Context, tx *db.Tx, ids []int64) error {
		tx.CommitLazily() // The same entry always gets the same verdict, and whatever acts on one commits after it.
		return judge(ctx, tx, ids)
	})
}

// judge finds a write proper if the role in force in the database when it was made held its permission,
// whatever the session believed and whatever the role is now. Only a write's first verdict counts,
// and an improper one queues the reaction.
func judge(ctx context.Context, tx *db.Tx, ids []int64) error {
	type judged struct {
		ID         int64
		Permission model.Permission
		Role       model.Role
	}
	entries, err := db.All[judged](ctx, tx, `
		SELECT id, permission, (SELECT role FROM role_history WHERE id = role_entry_id) FROM journal WHERE id = ANY ($1) ORDER BY id`, ids)
	if err != nil {
		return err
	}
	tx.Queue(`
		WITH given AS (
			INSERT INTO verdicts (journal_id, proper) SELECT * FROM unnest($2::bigint[], $3::boolean[]) ON CONFLICT DO NOTHING RETURNING *),
		begun AS (
			INSERT INTO reactions (journal_id, user_id, session_id, written_at, improper)
			SELECT j.id, j.actor_id, j.session_id, j.at, true FROM given JOIN journal j ON j.id = journal_id WHERE NOT proper
			RETURNING journal_id)
		INSERT INTO outbox (work, subject_id) SELECT $1, journal_id FROM begun`, model.WorkReact,
		db.Column(entries, func(e judged) int64 { return e.ID }),
		db.Column(entries, func(e judged) bool {
			proper := e.Role.Can(e.Permission)
			if !proper {
				tx.Ring(model.WorkReact)
			}
			return proper
		}))
	tx.Publish(model.TopicJournal)
	return nil
}

// judgeAllOf doesn't wait for the detector. Under the user's exclusive fence, it leaves none of their writes unjudged.
func judgeAllOf(ctx context.Context, tx *db.Tx, userID int64) error {
	ids, err := db.Values[int64](ctx, tx, `
		SELECT subject_id FROM outbox WHERE work = $1 AND (SELECT actor_id FROM journal WHERE id = subject_id) = $2`, model.WorkJudge, userID)
	if err != nil || len(ids) == 0 {
		return err
	}
	return judge(ctx, tx, ids)
}
