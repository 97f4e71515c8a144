package monitor

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Vitals is how the whole installation stands. It is read from what is stored anyway, so it costs orders nothing,
// and counts what a process did before it died.
type Vitals struct {
	Timings []Timing
	Outbox  []Backlog
	Workers map[model.Work]int // live processes
	Unattended
}

// Timing is how long something took in the last five minutes: at most its latest thousand cases.
type Timing struct {
	Name          string
	Cases         int
	Median, Worst time.Duration
}

// Backlog is the pending work of one kind.
type Backlog struct {
	Work             model.Work
	Pending, Failing int
	Oldest           time.Duration
}

// Unattended is what waits for a person.
type Unattended struct {
	InboxItems       int
	OldestInboxItem  time.Duration
	Alerts           int // that nobody has acknowledged
	PendingReversals int
}

// Each source is the end of an index, so history doesn't slow it.
const selectTimings = `
	WITH notice AS (SELECT * FROM notices ORDER BY id DESC LIMIT 1000)
	SELECT name, count(took), coalesce(percentile_disc(0.5) WITHIN GROUP (ORDER BY took), '0'), coalesce(max(took), '0')
	FROM unnest(ARRAY['intruder_alert', 'write_reversal', 'stall_signal', 'stall_escalation', 'order_ready']) name LEFT JOIN (
		SELECT 'intruder_alert', at, at - (data ->> 'opened_at')::timestamptz FROM notice WHERE type = 'security.unknown_device'
		UNION ALL
		SELECT 'write_reversal', alerted_at, alerted_at - written_at
		FROM (SELECT * FROM reactions ORDER BY journal_id DESC LIMIT 1000) r WHERE improper
		UNION ALL
		SELECT 'stall_signal', at, (data ->> 'stalled_ms')::bigint * interval '1 ms' FROM notice WHERE type = 'chain.stalled'
		UNION ALL
		SELECT 'stall_escalation', at, at - (
			SELECT max(at) FROM order_events
			WHERE order_id = (data ->> 'order_id')::bigint AND kind = 'stalled' AND stage = data ->> 'stage' AND at <= notice.at)
		FROM notice WHERE type = 'chain.escalated' AND data ->> 'cause' <> 'refused'
		UNION ALL
		SELECT 'order_ready', placed_at, (SELECT min(at) FROM order_events WHERE order_id = o.id AND kind = 'ready') - placed_at
		FROM (SELECT * FROM orders ORDER BY id DESC LIMIT 1000) o
	) cases (what, at, took) ON what = name AND at > now() - interval '5 min' GROUP BY name`

// Vitals names nobody and no order, so it asks for no permission.
func (m *Monitor) Vitals(ctx context.Context) (v Vitals, err error) {
	err = m.console.Snapshot(ctx, func(tx *db.Tx) error {
		db.Collect(tx, &v.Timings, selectTimings)
		db.Collect(tx, &v.Outbox, `SELECT work, count(*), count(failing_since), clock_timestamp() - min(queued_at) FROM outbox GROUP BY work`)
		if v.Unattended, _, err = db.First[Unattended](ctx, tx, `
			SELECT count(*), coalesce(clock_timestamp() - min(opened_at), '0'),
				(SELECT count(*) FROM alerts WHERE resolved_at IS NULL AND acknowledged_by IS NULL),
				(SELECT count(*) FROM reactions WHERE failure IS NOT NULL AND reversed_at IS NULL AND closed_at IS NULL)
			FROM inbox_items WHERE closed_at IS NULL`); err != nil {
			return err
		}
		all, err := readProcesses(ctx, tx)
		// These must always have a worker, so they show even if none ever started.
		v.Workers = map[model.Work]int{model.WorkJudge: 0, model.WorkSweep: 0, model.WorkNotice: 0, model.WorkImport: 0}
		for _, stage := range model.Stages {
			v.Workers[stage.Work()] = 0
		}
		for _, p := range all.where(Process.Alive) {
			for _, work := range p.Works {
				v.Workers[work]++
			}
		}
		return err
	})
	return v, err
}
