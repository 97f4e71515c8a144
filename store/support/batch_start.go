package support

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// MaxBatch is the most items that one batch takes.
const MaxBatch = 10_000

// Selection is the items of a batch: the Targets, or if Through is set, all that Matching finds up to that
// item. Items that arrive after the person last looked are thus left out.
type Selection struct {
	Targets  []Target
	Matching Query
	Through  int64
}

// StartBatch queues one command for many items, and returns the batch's id. A worker carries it out
// as the actor, for as long as their session lives.
func (s *Support) StartBatch(ctx context.Context, actor model.Actor, selection Selection, command Command) (id int64, err error) {
	if err := actor.Require(model.WorkInbox); err != nil {
		return 0, err
	}
	if command, err = command.checked(); err != nil {
		return 0, err
	}
	targets, err := s.targetsOf(ctx, actor, selection)
	switch {
	case err != nil:
		return 0, err
	case len(targets) == 0:
		return 0, model.Invalid("inbox.batch.empty")
	case len(targets) > MaxBatch:
		return 0, model.Invalid("inbox.batch.too_large", "Max", MaxBatch)
	}
	err = s.db.Transact(ctx, func(tx *db.Tx) error {
		id, _, err = db.Value[int64](ctx, tx, `
			WITH batch AS (INSERT INTO inbox_batches (user_id, session_id, command) VALUES ($1, $2, $3) RETURNING id),
			items AS (
				INSERT INTO inbox_batch_items (batch_id, order_id, version)
				SELECT * FROM batch, unnest($4::bigint[], $5::bigint[]) ON CONFLICT DO NOTHING)
			SELECT id FROM batch`, actor.ID, actor.SessionID, command,
			db.Column(targets, func(t Target) int64 { return t.OrderID }), db.Column(targets, func(t Target) int64 { return t.Version }))
		outbox.Add(tx, BatchWork, id)
		forgetOldBatches(tx)
		return err
	})
	return id, err
}

// forgetOldBatches clears away a few to-do lists of over a month ago. What they did is in each item's history.
func forgetOldBatches(tx *db.Tx) {
	tx.Queue(`
		DELETE FROM inbox_batches WHERE started_at < now() - interval '30 days' AND id = ANY (ARRAY(
			SELECT id FROM inbox_batches b WHERE (SELECT true FROM outbox WHERE work = $1 AND subject_id = b.id) IS NULL
			ORDER BY id LIMIT 3 FOR UPDATE SKIP LOCKED))`, BatchWork)
}

func (s *Support) targetsOf(ctx context.Context, actor model.Actor, selection Selection) (targets []Target, err error) {
	if selection.Through == 0 {
		return selection.Targets, nil
	}
	err = s.read(ctx, actor, func(tx *db.Tx, settings Settings) error {
		where := reader{actor, settings, time.Now()}.where(selection.Matching)
		where.And("i.id <= ? AND i.closed_at IS NULL", selection.Through)
		sql := `SELECT order_id, version FROM inbox_items i WHERE ` + where.SQL() + ` LIMIT ` + where.Arg(MaxBatch+1)
		targets, err = db.All[Target](ctx, tx, sql, where.Args...)
		return err
	})
	return targets, err
}

// StopBatch leaves alone the items that the actor's batch hasn't reached.
func (s *Support) StopBatch(ctx context.Context, actor model.Actor, id int64) error {
	if err := actor.Require(model.WorkInbox); err != nil {
		return err
	}
	return s.db.Transact(ctx, func(tx *db.Tx) error {
		tx.Publish(BatchTopic(id))
		stopped, err := db.Exec(ctx, tx, `UPDATE inbox_batches SET stopped = true WHERE id = $1 AND user_id = $2`, id, actor.ID)
		if err == nil && stopped == 0 {
			return model.NotFound("error.not_found")
		}
		return err
	})
}
