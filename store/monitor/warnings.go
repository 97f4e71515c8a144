package monitor

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Warnings is the trouble that never reaches the inbox.
type Warnings struct {
	Unwatched bool         // no monitor is running, so no stall would be noticed
	Undos     []FailedUndo // the oldest, up to MaxInFlight of each stage
}

// FailedUndo is a cancelled order whose partner hasn't accepted the undo. It is being sent again.
type FailedUndo struct {
	OrderID int64
	Stage   model.Stage
	Since   time.Time
	Reason  string
	OfStage int // how many of its stage are failing in all
}

// Warnings returns those of the countries that the actor works in.
func (m *Monitor) Warnings(ctx context.Context, actor model.Actor) (warnings Warnings, err error) {
	if err := actor.Require(model.ReadChain); err != nil {
		return warnings, err
	}
	all, err := readProcesses(ctx, m.console)
	if err != nil {
		return warnings, err
	}
	warnings.Unwatched = len(all.doing(model.WorkSweep).where(Process.Alive)) == 0
	// Each stage gets its share of the list, so that one partner's outage can't hide another's.
	warnings.Undos, err = db.All[FailedUndo](ctx, m.console, `
		SELECT failed.* FROM unnest($1::text[], $2::text[]) s (stage, work), LATERAL (
			SELECT subject_id, s.stage, failing_since, coalesce(last_error, ''), count(*) OVER () FROM outbox x
			WHERE x.work = s.work AND failing_since IS NOT NULL
				AND ($3 = '' OR $3 = (SELECT country FROM orders o JOIN warehouses w ON w.id = o.warehouse_id WHERE o.id = subject_id))
			ORDER BY failing_since LIMIT $4) failed
		ORDER BY failing_since`,
		model.Stages, db.Column(model.Stages, model.Stage.UndoWork), actor.Country, MaxInFlight)
	return warnings, err
}
