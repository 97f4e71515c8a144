package drill

import (
	"context"
	"time"

	"surtido/internal/standin"
	"surtido/store/model"
)

// repeatedDeliveries hands a stage the same command again: half while the first is still with the partner,
// so that both get a yes together, and half after the order has reached logistics.
func repeatedDeliveries(ctx context.Context, t *trial) error {
	untaken := t.count("repeats that no worker took", 0)
	ending := t.ending()
	return spread(ctx, pick(t.options, 12, 60), pick(t.options, 300*ms, time.Second), func(ctx context.Context, i int) error {
		repeat := t.repeatMeanwhile
		if i%2 == 1 {
			repeat = t.repeatAfterwards
		}
		id, taken, err := repeat(ctx, stages[i%len(stages)])
		if err != nil {
			return err
		}
		untaken.check("order "+id, taken)
		_, _, err = ending.check(ctx, id)
		return err
	})
}

func (r *rig) repeatMeanwhile(ctx context.Context, stage string) (id string, taken bool, err error) {
	stuck, err := r.stick(ctx, stage, r.outside.Freeze)
	if err != nil {
		return "", false, err
	}
	defer stuck.Lift()
	if err := r.deliver(ctx, model.Stage(stage).Work(), stuck.id); err != nil {
		return "", false, err
	}
	return stuck.id, await(ctx, func() bool { return len(r.calls(standin.StageRun, stuck.id, stage)) > 1 }), nil
}

func (r *rig) repeatAfterwards(ctx context.Context, stage string) (id string, taken bool, err error) {
	if id, err = r.placeFor(ctx, r.takeVendor()); err != nil {
		return "", false, err
	}
	r.awaitCall(ctx, standin.OrderReady, id, "")
	if err := r.deliver(ctx, model.Stage(stage).Work(), id); err != nil {
		return "", false, err
	}
	return id, r.awaitDone(ctx, model.Stage(stage).Work(), id), nil
}

// deliver makes a command due as if it were new. The queue carries only doorbells, so
// the command is its row of the outbox, and the relay rings for it.
func (r *rig) deliver(ctx context.Context, work model.Work, subject string) error {
	_, err := r.db.Exec(ctx, `
		INSERT INTO outbox (work, subject_id) VALUES ($1, $2::text::bigint)
		ON CONFLICT (work, subject_id) DO UPDATE SET due_at = now(), claimed_by = NULL, claimed_at = NULL`, work, subject)
	return err
}

func (r *rig) awaitDone(ctx context.Context, work model.Work, subject string) bool {
	return r.awaitNone(ctx, `SELECT count(*) FROM outbox WHERE work = $1 AND subject_id = $2::text::bigint`, work, subject)
}
