package support

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Batch is how far one command on many items has got.
type Batch struct {
	ID       int64     `json:"id"`
	Command  Command   `json:"command"`
	Stopped  bool      `json:"stopped"`
	Total    int       `json:"total"`
	Tried    int       `json:"tried"`
	Failures []Failure `json:"failures"`
}

// Failure is an item that a batch left as it was.
type Failure struct {
	OrderID int64        `json:"order_id"`
	Err     *model.Error `json:"failure"`
}

// Running reports whether more of its items will be tried.
func (b Batch) Running() bool { return !b.Stopped && b.Tried < b.Total }

// Done is how many items the command was carried out on.
func (b Batch) Done() int { return b.Tried - len(b.Failures) }

// Batch returns one of the actor's own batches.
func (s *Support) Batch(ctx context.Context, actor model.Actor, id int64) (Batch, error) {
	if err := actor.Require(model.WorkInbox); err != nil {
		return Batch{}, err
	}
	batch, found, err := db.Value[Batch](ctx, s.db, `
		SELECT to_jsonb(b) || (
			SELECT jsonb_build_object('total', count(*), 'tried', count(*) FILTER (WHERE tried),
				'failures', jsonb_agg(i ORDER BY order_id) FILTER (WHERE failure IS NOT NULL))
			FROM inbox_batch_items i WHERE batch_id = b.id)
		FROM inbox_batches b WHERE id = $1 AND user_id = $2`, id, actor.ID)
	if err == nil && !found {
		return batch, model.NotFound("error.not_found")
	}
	return batch, err
}
