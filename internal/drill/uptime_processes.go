package drill

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gorilla/websocket"
	"github.com/jackc/pgx/v5"

	"surtido/internal/standin"
)

// killsOfTwins ends each of the eighteen processes in turn with SIGKILL. Its twin must do the role's work alone.
func killsOfTwins(ctx context.Context, t *trial) error {
	// A write that the dying web process had in hand gets the proxy's 503, and a socket that it was opening is cut.
	s := t.service("requests refused, other than with a 503 that says to try again", func(err error) bool {
		_, told := toldToRetry(err)
		return told || isCutSocket(err)
	})
	turns := s.turns(stages, func(p *process) { p.kill() })
	turns.meanwhile = t.quietDuties()
	return s.during(ctx, func(ctx context.Context) error {
		for range pick(t.options, 1, 3) {
			if err := turns.take(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

// rollingRestart is an upgrade: the schema grows under the running processes, and then each is stopped and started in turn.
func rollingRestart(ctx context.Context, t *trial) error {
	s := t.service("failed requests", never)
	abrupt := t.count("live pages closed other than with 1012, to connect again", 0)
	s.closed = func(id string, code int) {
		abrupt.check(fmt.Sprintf("order %s (%d)", id, code), code == websocket.CloseServiceRestart)
	}
	unclean := t.count("processes that didn't stop in good order", 0)
	// A process waits 2 s for a partner before it hands the order over.
	turns := s.turns(pick(t.options, stages[:1], stages), func(p *process) {
		p.stop()
		unclean.check(fmt.Sprint(p.failure), p.failure == nil)
	})
	// In the short form, orders are only seen to get through while one of the web processes is away.
	turns.proven = pick(t.options, []string{"web"}, roles)
	return s.during(ctx, func(ctx context.Context) error {
		for round := range pick(t.options, 1, 2) {
			if err := t.addColumns(ctx, fmt.Sprint("added_", round)); err != nil {
				return err
			}
			if err := turns.take(ctx); err != nil {
				return err
			}
		}
		return nil
	})
}

// addColumns gives every table a column that the running code doesn't know, as a newer version's migration might.
func (r *rig) addColumns(ctx context.Context, column string) error {
	tables, err := r.texts(ctx, `SELECT tablename::text FROM pg_tables WHERE schemaname = 'public'`)
	for i := 0; i < len(tables) && err == nil; i++ {
		alter := `SET LOCAL lock_timeout = '100ms'; ALTER TABLE ` + pgx.Identifier{tables[i]}.Sanitize() + ` ADD ` + column + ` text`
		await(ctx, func() bool { _, err = r.db.Exec(ctx, alter); return err == nil })
	}
	return err
}

// turns ends each process and starts it again, one at a time.
type turns struct {
	*service
	end func(*process)
	// holding are the stages of which a process is ended with an order in its hands. For the
	// proven roles, an order must get through before the process comes back.
	holding, proven []string
	// meanwhile runs while a process is away.
	meanwhile func(ctx context.Context, role, name string) error

	halted, kept *Count
	toTwin       *Timing
}

func (s *service) turns(holding []string, end func(*process)) *turns {
	return &turns{
		service: s, end: end, holding: holding, proven: roles,
		meanwhile: func(context.Context, string, string) error { return nil },
		halted:    s.count("absences of a process in which no order got through", 0),
		kept:      s.count("orders in hand that the twin didn't take over", 0),
		toTwin:    s.timing("process told to end, to its order at the partner again", Goal{Required: signalLimit}),
	}
}

func (t *turns) take(ctx context.Context) error {
	for _, role := range roles {
		names := t.namesOf(role)
		var held *stuckOrder
		if slices.Contains(t.holding, role) {
			stuck, err := t.stick(ctx, role, t.outside.Lose)
			if err != nil {
				return err
			}
			holder, err := t.number(ctx, `
				SELECT pid FROM outbox JOIN processes ON name = claimed_by WHERE work = $1 AND subject_id = $2::text::bigint`, role, stuck.id)
			if err != nil {
				return err
			}
			if held = &stuck; t.processes[names[0]].Pid != int(holder) {
				slices.Reverse(names)
			}
		}
		for _, name := range names {
			if err := t.endOne(ctx, role, name, held); err != nil {
				return err
			}
			held = nil
		}
	}
	return nil
}

func (t *turns) endOne(ctx context.Context, role, name string, held *stuckOrder) error {
	if held != nil {
		held.Lift() // The call in hand is never answered, and the next one is at once.
	}
	told := time.Now()
	t.end(t.processes[name])
	if held != nil {
		if err := t.checkOrder(ctx, held.id); err != nil {
			return err
		}
		// Had the claim not been handed over, the monitor would have resumed the order at its deadline.
		runs := t.calls(standin.StageRun, held.id, role)
		if t.kept.check("order "+held.id, len(runs) > 1 && len(t.calls(standin.Stalled, held.id, role)) == 0); len(runs) > 1 {
			t.toTwin.add("order "+held.id, told, runs[1].At)
		}
	}
	if slices.Contains(t.proven, role) {
		through := t.orderGetsThrough(ctx)
		if t.halted.check(name, through); !through {
			return fmt.Errorf("nothing gets through without %s", name)
		}
	}
	if err := t.meanwhile(ctx, role, name); err != nil {
		return err
	}
	return t.startRole(ctx, name)
}
