package drill

import (
	"context"

	"surtido/internal/standin"
	"surtido/internal/visitor"
	"surtido/store/model"
)

// quietDuties tries the roles that a healthy order doesn't need, so that its getting through proves nothing about them.
func (t *trial) quietDuties() func(ctx context.Context, role, name string) error {
	undone := t.count("absences of a monitor, relay or jobs process in which its twin didn't do the role's work", 0)
	duties := map[string]func(context.Context) (bool, error){
		"monitor": t.stallIsResumed, "relay": t.unannouncedWorkIsDone, "jobs": t.uploadIsChecked,
	}
	return func(ctx context.Context, role, name string) error {
		duty, has := duties[role]
		if !has {
			return nil
		}
		done, err := duty(ctx)
		undone.check(name, done)
		return err
	}
}

// stallIsResumed loses a call to a partner. Only the monitor's resume makes another.
func (r *rig) stallIsResumed(ctx context.Context) (bool, error) {
	stuck, err := r.stick(ctx, stages[0], r.outside.Lose)
	if err != nil {
		return false, err
	}
	stuck.Lift()
	_, signalled := r.awaitCall(ctx, standin.Stalled, stuck.id, stuck.stage)
	_, reached := r.awaitCall(ctx, standin.OrderReady, stuck.id, "")
	return signalled && reached, nil
}

// unannouncedWorkIsDone queues a finished import again, with no doorbell. The load rings none for imports.
func (r *rig) unannouncedWorkIsDone(ctx context.Context) (bool, error) {
	jobs, err := r.texts(ctx, `SELECT min(id)::text FROM import_jobs`)
	if err != nil {
		return false, err
	}
	if err := r.deliver(ctx, model.WorkImport, jobs[0]); err != nil {
		return false, err
	}
	return r.awaitDone(ctx, model.WorkImport, jobs[0]), nil
}

func (r *rig) uploadIsChecked(ctx context.Context) (bool, error) {
	uploader, err := r.newStaff(ctx)
	if err != nil {
		return false, err
	}
	name := visitor.NewKey() + ".csv"
	if err := uploader.Upload(ctx, "products", name, "sku,name\nUPLOADED,Uploaded\n"); err != nil {
		return false, err
	}
	return r.awaitNone(ctx, `SELECT 1 - count(*) FROM import_jobs WHERE name = $1 AND state = 'checked'`, name), nil
}
