package imports

import (
	"context"
	"slices"

	"surtido/store/internal/db"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// decide runs what the job's owner chose, with the job locked.
func (i *Imports) decide(ctx context.Context, actor model.Actor, id int64, choice func(*db.Tx, Job) error) error {
	return i.db.Transact(ctx, func(tx *db.Tx) error {
		job, err := findJob(ctx, tx, actor, id, "FOR UPDATE")
		if err != nil {
			return err
		}
		return choice(tx, job)
	})
}

// Map says which of the file's columns is which, and asks for a new dry run.
func (i *Imports) Map(ctx context.Context, actor model.Actor, id int64, mapping map[string]int) error {
	return i.decide(ctx, actor, id, func(tx *db.Tx, job Job) error {
		if job.State.Confirmed() {
			return model.Conflict("import.moved_on")
		}
		k, err := kindByName(job.Kind)
		if err != nil {
			return err
		}
		chosen := map[string]int{}
		for _, column := range k.columns {
			position := mapping[column.Name]
			if position != 0 && !slices.ContainsFunc(job.Headings, func(h Heading) bool { return h.Position == position }) {
				return model.Invalid("file.bad_mapping", "Column", column.Name)
			}
			chosen[column.Name] = position
		}
		tx.Queue(`UPDATE import_jobs SET mapping = $2 WHERE id = $1`, id, chosen)
		startOver(tx, id)
		hand(tx, actor, id, Checking)
		return k.checkMapping(chosen)
	})
}

// Confirm applies a job whose preview the actor saw at that pass, or lets a stopped one go on. A repeat changes nothing.
func (i *Imports) Confirm(ctx context.Context, actor model.Actor, id int64, pass int) error {
	return i.decide(ctx, actor, id, func(tx *db.Tx, job Job) error {
		switch {
		case job.State == Importing, job.State == Done:
			return nil
		case job.Pass != pass, job.State != Checked && job.State != Stopped:
			return model.Conflict("import.moved_on")
		case job.State == Checked:
			startOver(tx, id)
		}
		tx.Queue(`UPDATE import_jobs SET confirmed_at = coalesce(confirmed_at, clock_timestamp()) WHERE id = $1`, id)
		tx.Queue(`UPDATE import_files SET expires_at = now() + $2 WHERE job_id = $1`, id, keptConfirmed)
		hand(tx, actor, id, Importing)
		return nil
	})
}

// Stop ends a job after the chunk in hand; what it applied stays. One that was never confirmed is forgotten.
func (i *Imports) Stop(ctx context.Context, actor model.Actor, id int64) (forgotten bool, err error) {
	err = i.decide(ctx, actor, id, func(tx *db.Tx, job Job) error {
		if forgotten = !job.State.Confirmed(); forgotten {
			// Nothing is published: the page would load again, as not found, while its owner is leaving it.
			tx.Queue(`DELETE FROM import_jobs WHERE id = $1`, id)
			outbox.Done(tx, model.WorkImport, id)
		} else if job.State == Importing {
			tx.Queue(`UPDATE import_jobs SET state = $2 WHERE id = $1`, id, Stopped)
			tx.Publish(Topic(id))
		}
		return nil
	})
	return forgotten, err
}

// hand gives the job to a worker, who will act in this session.
func hand(tx *db.Tx, actor model.Actor, id int64, state State) {
	tx.Queue(`UPDATE import_jobs SET state = $2, session_id = $3, failure = NULL, pass = pass + 1 WHERE id = $1`, id, state, actor.SessionID)
	outbox.Schedule(tx, model.WorkImport, 0, id)
	tx.Publish(Topic(id))
}

// startOver forgets a dry run's results.
func startOver(tx *db.Tx, id int64) {
	tx.Queue(`UPDATE import_jobs SET chunks = 0, applied = 0, already_applied = 0, rejected = 0, preview = NULL WHERE id = $1`, id)
	tx.Queue(`DELETE FROM import_rejections WHERE job_id = $1`, id)
}
