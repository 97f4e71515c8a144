// Package notices queues what the alert receiver must be told.
package notices

import (
	"context"
	"encoding/json"
	"fmt"

	"surtido/store/internal/db"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// Send queues a webhook of that type for each of data, which is marshalled as JSON.
func Send[T any](tx *db.Tx, noticeType string, data ...T) {
	if len(data) == 0 {
		return
	}
	tx.Queue(`
		WITH sent AS (INSERT INTO notices (type, data) SELECT $2, jsonb_array_elements($3) RETURNING id)
		INSERT INTO outbox (work, subject_id) SELECT $1, id FROM sent`, model.WorkNotice, noticeType, data)
	tx.Ring(model.WorkNotice)
}

// Notices hands queued notices to whoever delivers them.
type Notices struct {
	db           *db.DB
	installation string
}

// New makes a Notices.
func New(d *db.DB, installation string) *Notices { return &Notices{d, installation} }

// Claim takes notices in hand.
func (n *Notices) Claim(ctx context.Context, limit int) (calls []model.Call, more bool, err error) {
	type notice struct {
		Type string
		Data json.RawMessage
	}
	return outbox.Claim(ctx, n.db, model.WorkNotice, limit, func(ctx context.Context, tx *db.Tx, claims []model.Claim) ([]model.Call, error) {
		tx.CommitLazily() // At worst the call is made again, with the same id.
		all, err := db.All[notice](ctx, tx, `
			SELECT type, data FROM unnest($1::bigint[]) WITH ORDINALITY asked (id, position) JOIN notices USING (id) ORDER BY position`,
			outbox.Subjects(claims))
		calls := make([]model.Call, len(all))
		for i, notice := range all {
			key := fmt.Sprintf("%s_notice_%d", n.installation, claims[i].Subject)
			calls[i] = model.Call{Claim: claims[i], Key: key, Type: notice.Type, Data: notice.Data}
		}
		return calls, err
	})
}

// Settle records the receiver's answers.
func (n *Notices) Settle(ctx context.Context, answers []model.Answer) error {
	return outbox.SettleUntilAccepted(ctx, n.db, model.WorkNotice, answers, nil)
}

// Discard drops the notices of an installation that has no receiver. Its consoles show the same.
func (n *Notices) Discard(ctx context.Context) (more bool, err error) {
	return outbox.Consume(ctx, n.db, model.WorkNotice, func(context.Context, *db.Tx, []int64) error { return nil })
}
