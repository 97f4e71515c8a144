package support

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// BatchWork is the work of carrying a batch forward. Its subject is the batch.
const BatchWork model.Work = "inbox.batch"

// A batch reports its progress, and looks whether it was stopped, after this many items or this long.
const (
	sliceItems = 50
	sliceTime  = 200 * time.Millisecond
)

// BatchTopic is published when a batch moves.
func BatchTopic(id int64) string { return fmt.Sprint("batch:", id) }

// RunBatches takes each batch a little further, and reports whether more is waiting.
func (s *Support) RunBatches(ctx context.Context) (more bool, err error) {
	worked := false
	_, err = outbox.Consume(ctx, s.db, BatchWork, func(ctx context.Context, tx *db.Tx, ids []int64) error {
		worked = true
		for _, id := range ids {
			if err := s.runSlice(ctx, tx, id); err != nil {
				return err
			}
		}
		return nil
	})
	return worked && err == nil, err
}

// runSlice acts on each item in a transaction of its own, so that one failure stops no other. Each has
// a key: after a crash before tx commits, those that were done are replayed and not done again.
func (s *Support) runSlice(ctx context.Context, tx *db.Tx, id int64) error {
	type batch struct {
		Command           Command
		UserID, SessionID int64
		Role              model.Role
		Country           string
	}
	var targets []Target
	db.Collect(tx, &targets, `SELECT order_id, version FROM inbox_batch_items WHERE batch_id = $1 AND NOT tried ORDER BY order_id LIMIT $2`, id, sliceItems)
	b, running, err := db.First[batch](ctx, tx, `
		SELECT command, b.user_id, session_id, role, coalesce(country, '')
		FROM inbox_batches b JOIN sessions s ON s.id = session_id WHERE b.id = $1 AND NOT stopped`, id)
	if err != nil || !running || len(targets) == 0 {
		return err
	}
	actor := model.Actor{ID: b.UserID, SessionID: b.SessionID, Role: b.Role, Country: b.Country}
	started := time.Now()
	for _, target := range targets {
		err := s.act(ctx, actor, fmt.Sprintf("batch:%d:%d", id, target.OrderID), target, b.Command)
		if ctx.Err() != nil || db.IsUnreachable(err) {
			return fmt.Errorf("batch %d was interrupted: %w", id, cmp.Or(ctx.Err(), err))
		}
		failure := model.AsError(err)
		if err != nil && failure == nil {
			slog.ErrorContext(ctx, "an item of a batch failed", "batch", id, "order", target.OrderID, "error", err)
			failure = model.Unavailable("ui.error.unexpected")
		}
		tx.Queue(`UPDATE inbox_batch_items SET tried = true, failure = $3 WHERE batch_id = $1 AND order_id = $2`, id, target.OrderID, failure)
		if time.Since(started) > sliceTime {
			break
		}
	}
	outbox.Add(tx, BatchWork, id)
	tx.Publish(BatchTopic(id))
	return nil
}
