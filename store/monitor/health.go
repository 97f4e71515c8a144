package monitor

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

// StageHealth is how one stage is doing.
type StageHealth struct {
	Stage    model.Stage
	Workers  []Process // the live ones; with none, the stage is down
	Partner  bool
	Deadline time.Duration
	Learned  bool // the deadline isn't a fixed setting
	Queue
	Minutes []Minute // of the last hour, oldest first; those with no run are left out
}

// Up reports whether a live worker serves the stage.
func (h StageHealth) Up() bool { return len(h.Workers) > 0 }

// Queue is the orders that await a stage.
type Queue struct {
	Waiting    int
	InHand     int // with the partner
	OldestWait time.Duration
}

// Minute is how long a stage's sampled runs took in one minute.
type Minute struct {
	At          time.Time
	Median, P99 time.Duration
}

// Health describes each of model.Stages.
func (m *Monitor) Health(ctx context.Context, actor model.Actor) ([]StageHealth, error) {
	if err := actor.Require(model.ReadChain); err != nil {
		return nil, err
	}
	all, err := readProcesses(ctx, m.console)
	if err != nil {
		return nil, err
	}
	var fixed time.Duration
	for _, p := range all.doing(model.WorkSweep).where(Process.Alive) {
		fixed = p.Deadline
	}
	stages := make([]StageHealth, len(model.Stages))
	for i, stage := range model.Stages {
		work := stage.Work()
		h := StageHealth{Stage: stage, Workers: all.doing(work).where(Process.Alive), Partner: all.calling(work, work), Deadline: fixed, Learned: fixed == 0}
		if h.Learned {
			if h.Deadline, err = learned(ctx, m.console, pace{stage, h.Partner}); err != nil {
				return nil, err
			}
		}
		if h.Queue, _, err = db.First[Queue](ctx, m.console, `
			SELECT count(*) - count(claimed_by), count(claimed_by), coalesce(clock_timestamp() - min(queued_at), '0') FROM outbox WHERE work = $1`,
			work); err != nil {
			return nil, err
		}
		if h.Minutes, err = db.All[Minute](ctx, m.console, `
			SELECT date_trunc('minute', at), percentile_disc(0.5) WITHIN GROUP (ORDER BY took), percentile_disc(0.99) WITHIN GROUP (ORDER BY took)
			FROM stage_runs WHERE stage = $1 AND partner = $2 AND late IN (false, true) AND at > now() - interval '1 hour' GROUP BY 1 ORDER BY 1`,
			stage, h.Partner); err != nil {
			return nil, err
		}
		stages[i] = h
	}
	return stages, nil
}

// MaxInFlight is the most orders that InFlight returns.
const MaxInFlight = 50

// InFlight returns the oldest orders that aren't ready yet, without their lines and history.
func (m *Monitor) InFlight(ctx context.Context, actor model.Actor) (orders []*model.Order, err error) {
	if err := actor.Require(model.ReadChain); err != nil {
		return nil, err
	}
	var where db.Where
	where.ShopsOf(actor)
	where.And("o.id = ANY (ARRAY(SELECT order_id FROM order_states WHERE status IN ('preparing', 'in_review')))")
	sql := orderlog.Select + `WHERE ` + where.SQL() + ` ORDER BY o.id LIMIT ` + where.Arg(MaxInFlight)
	err = db.Each(ctx, m.console, orderlog.Scan(&orders), sql, where.Args...)
	return orders, err
}
