package drill

import (
	"context"
	"errors"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"surtido/internal/flow"
)

const (
	killPostgres = "PostgreSQL"
	killRedis    = "Redis"
	emptyRedis   = "Redis's data"
)

// chaos sends a seeded mix of writes while each role and server in turn, in a seeded order, is killed.
func chaos(ctx context.Context, t *trial) error {
	// The background load can't get through a dead web role. What shows that there was load is the mix's own counts.
	t.loadUntil = t.began
	m, err := newMix(ctx, t)
	if err != nil {
		return err
	}
	damaged := t.count("runs of verify during the faults that found damage", 0)

	var faults []string
	for range pick(t.options, 1, 6) {
		round := append(slices.Clone(roles), killPostgres, killRedis, emptyRedis)
		m.chance.Shuffle(len(round), func(i, j int) { round[i], round[j] = round[j], round[i] })
		faults = append(faults, round...)
	}
	t.note("%d faults: every role, PostgreSQL and Redis killed, and Redis emptied.", len(faults))

	group, ctx := errgroup.WithContext(ctx)
	faulting, stop := context.WithCancel(ctx)
	defer stop()
	group.Go(func() error { return m.send(ctx, faulting) })
	group.Go(func() error {
		for flow.Sleep(faulting, time.Second) == nil {
			// It can't run while PostgreSQL is down.
			if broken, err := t.verify(faulting); err == nil {
				damaged.check(broken, broken == "")
			}
		}
		return nil
	})
	group.Go(func() error {
		defer stop()
		for _, fault := range faults {
			if err := errors.Join(flow.Sleep(ctx, t.between(500*ms, 1500*ms)), t.inflict(ctx, fault, t.between(200*ms, 1500*ms))); err != nil {
				return err
			}
		}
		return nil
	})
	return group.Wait()
}

// inflict causes one fault, and mends it after a while.
func (r *rig) inflict(ctx context.Context, fault string, length time.Duration) error {
	switch fault {
	case emptyRedis:
		return r.redis.FlushAll(ctx).Err()
	case killPostgres, killRedis:
		server := r.servers.Redis
		if fault == killPostgres {
			server = r.servers.Postgres
			defer r.db.Reset()
		}
		revive, err := server.Kill(ctx)
		if err != nil {
			return err
		}
		return errors.Join(flow.Sleep(ctx, length), revive(ctx))
	default:
		r.processes[fault].kill()
		if err := flow.Sleep(ctx, length); err != nil {
			return err
		}
		return r.startRole(ctx, fault)
	}
}
