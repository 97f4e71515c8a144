package monitor

import (
	"context"
	"slices"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// Process is a process that runs workers, or did.
type Process struct {
	Name      string
	Host      string
	PID       int
	StartedAt time.Time
	Works     []model.Work
	Calls     []model.Work
	Deadline  time.Duration
	Heartbeat time.Duration
	Silent    time.Duration // since its last beat
	Locked    bool
	Stopped   bool // it said goodbye
	Lost      bool // a monitor gave it up
}

// Alive reports whether the process holds its lock and beats.
func (p Process) Alive() bool { return p.Locked && !p.Stopped && p.Silent < p.patience() }

// patience is three missed beats, and a little for the third to arrive.
func (p Process) patience() time.Duration { return 3*p.Heartbeat + 100*time.Millisecond }

func (p Process) late() bool { return p.Silent > p.Heartbeat*3/2 }

type processes []Process

func readProcesses(ctx context.Context, q db.Querier) (processes, error) {
	return db.All[Process](ctx, q, `
		SELECT name, host, pid, started_at, works, calls, deadline, heartbeat, clock_timestamp() - coalesce(stopped_at, beat_at),
			id = ANY (ARRAY(
				SELECT objid::int FROM pg_locks WHERE locktype = 'advisory' AND classid = $1 AND objsubid = 2 AND granted
					AND database = (SELECT oid FROM pg_database WHERE datname = current_database()))),
			stopped_at IS NOT NULL, lost_at IS NOT NULL
		FROM processes ORDER BY id`, uint32(db.LockProcess))
}

func (all processes) where(keep func(Process) bool) processes {
	return slices.DeleteFunc(slices.Clone(all), func(p Process) bool { return !keep(p) })
}

func (all processes) doing(work model.Work) processes {
	return all.where(func(p Process) bool { return slices.Contains(p.Works, work) })
}

// calling reports whether an outside system is set up for the work: for the live processes that do
// the sibling work or, if there are none, for the last one that did.
func (all processes) calling(work, sibling model.Work) bool {
	current := all.doing(sibling).where(Process.Alive)
	if doers := all.doing(sibling); len(current) == 0 && len(doers) > 0 {
		current = doers[len(doers)-1:]
	}
	return slices.ContainsFunc(current, func(p Process) bool { return slices.Contains(p.Calls, work) })
}

// reap ends the connections of processes that have died or gone silent, since a paused one may hold
// locks that no timeout frees, and hands their claims to their peers.
func (m *Monitor) reap(ctx context.Context, all processes) error {
	var newly, lately []string
	var orphaned []model.Work
	for _, p := range all {
		if p.Alive() || p.Stopped || p.Name == m.db.Process {
			continue
		}
		if !p.Lost {
			newly, orphaned = append(newly, p.Name), append(orphaned, p.Works...)
		}
		// A row that the dying connection still locks is skipped, so this is done for a while.
		if !p.Lost || p.Silent < p.patience()+calmWait {
			lately = append(lately, p.Name)
		}
	}
	if len(newly) > 0 {
		if _, err := db.Exec(ctx, m.db, `
			SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = ANY ($1) AND usename = session_user
				AND datname = current_database()`, newly); err != nil {
			return err
		}
		if _, err := db.Exec(ctx, m.db, `
			UPDATE processes SET lost_at = now() WHERE id IN (SELECT id FROM processes WHERE name = ANY ($1) FOR UPDATE SKIP LOCKED)`, newly); err != nil {
			return err
		}
		for _, work := range orphaned {
			m.db.Ring(work)
		}
		m.db.Publish(model.TopicEverything) // It may have died between a commit and its announcement.
	}
	if len(lately) == 0 {
		return nil
	}
	return outbox.HandBack(ctx, m.db, lately...)
}
