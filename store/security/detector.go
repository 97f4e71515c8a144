// Package security is the second line of defence, off the path of the writes that it watches.
package security

import (
	"context"

	"surtido/store/chain"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// Security judges writes, and can undo them.
type Security struct {
	*gate.Reverser

	db *db.DB
}

// New makes a Security that knows the inverses of these operations.
func New(d *db.DB, operations []gate.Declaration) *Security {
	return &Security{Reverser: gate.NewReverser(d, operations), db: d}
}

type judged struct {
	ID         int64
	Permission model.Permission
	Role       model.Role
}

// Judge gives a verdict on the journal entries that await one, and reports whether more may be waiting.
// A write is proper if the role in force in the database when it was made held its permission,
// whatever the session believed and whatever the role is now.
func (s *Security) Judge(ctx context.Context) (more bool, err error) {
	more, err = outbox.Consume(ctx, s.db, model.WorkJudge, func(ctx context.Context, tx *db.Tx, ids []int64) error {
		entries, err := db.All[judged](ctx, tx, `
			SELECT id, permission, (SELECT role FROM role_history WHERE id = role_entry_id) FROM journal WHERE id = ANY ($1)`, ids)
		if err != nil {
			return err
		}
		tx.Queue(`INSERT INTO verdicts (journal_id, proper) SELECT * FROM unnest($1::bigint[], $2::boolean[]) ON CONFLICT DO NOTHING`,
			db.Column(entries, func(e judged) int64 { return e.ID }),
			db.Column(entries, func(e judged) bool { return e.Role.Can(e.Permission) }))
		return nil
	})
	if err != nil {
		return false, err
	}
	return more, chain.Recheck(ctx, s.db)
}
