package drill

import (
	"context"
	"errors"
	"fmt"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/internal/flow"
	"surtido/internal/visitor"
)

// The monitor judges nothing for 5 s after PostgreSQL is back, so false stalls would come later than that.
const afterGrace = 6500 * ms

// postgresFailures kills PostgreSQL and starts it again. Then the primary falls silent, as a lost
// machine does, closing no connection, and its standby is promoted. No process of Surtido is touched.
func postgresFailures(ctx context.Context, t *trial) error {
	t.loadUntil = t.began
	s := t.service("requests refused, other than with Surtido's 503 that says to try again", isUnavailable)
	d := postgresDrill{
		service:    s,
		unclear:    t.count("pages and calls during an outage that got anything but that 503", 0),
		toRefusal:  t.timing("outage to a 503", Goal{Required: Millis(15 * time.Second)}),
		toRecovery: t.timing("PostgreSQL back, or promoted, to a new order at logistics", Goal{Required: Millis(15 * time.Second)}),
	}
	restarts := pick(t.options, 1, 3)
	// A claim whose commit wasn't answered is a real stall: nobody calls the partner until the order is resumed.
	s.signalled.Allowed, s.signalled.Timed = restarts+1, false
	return s.during(ctx, func(ctx context.Context) error {
		for i := range restarts {
			if err := d.restart(ctx, pick(t.options, time.Second, time.Duration(1+4*i)*time.Second)); err != nil {
				return err
			}
		}
		return d.failOver(ctx)
	})
}

func isUnavailable(err error) bool {
	refusal, told := toldToRetry(err)
	return told && says(refusal.Body, "error.unavailable")
}

type postgresDrill struct {
	*service
	unclear               *Count
	toRefusal, toRecovery *Timing
}

func (d postgresDrill) restart(ctx context.Context, length time.Duration) error {
	began := time.Now()
	revive, err := d.servers.Postgres.Kill(ctx)
	if err != nil {
		return err
	}
	d.seeRefusals(ctx, "restart", began)
	if err := errors.Join(flow.Sleep(ctx, time.Until(began.Add(length))), revive(ctx)); err != nil {
		return err
	}
	return d.seeRecovery(ctx, "restart")
}

func (d postgresDrill) failOver(ctx context.Context) (err error) {
	standby, err := pgx.Connect(ctx, d.standby.DatabaseURL)
	if err != nil {
		return err
	}
	defer standby.Close(ctx)
	began := time.Now()
	children, err := d.silencePrimary(ctx)
	// The old primary must never answer again.
	defer func() {
		for _, pid := range children {
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
		err = errors.Join(err, d.servers.Postgres.Close())
		d.db.Reset()
	}()
	if err != nil {
		return err
	}
	d.seeRefusals(ctx, "failover", began)
	if _, err := standby.Exec(ctx, `SELECT pg_promote()`); err != nil {
		return err
	}
	return d.seeRecovery(ctx, "failover")
}

// silencePrimary pauses the server and each of its children, which it returns.
func (r *rig) silencePrimary(ctx context.Context) (children []int, err error) {
	conn, err := pgx.Connect(ctx, r.servers.DatabaseURL)
	if err != nil {
		return nil, err
	}
	defer conn.Close(ctx)
	server := r.servers.Postgres.PID()
	if server == 0 {
		return nil, errors.New("PostgreSQL is not running")
	}
	if err := syscall.Kill(server, syscall.SIGSTOP); err != nil {
		return nil, err
	}
	// The paused server reaps no child, so none of these numbers can pass to another process.
	rows, _ := conn.Query(ctx, `SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()`)
	children, err = pgx.CollectRows(rows, pgx.RowTo[int])
	for _, pid := range children {
		_ = syscall.Kill(pid, syscall.SIGSTOP) // One that has just ended is silent too.
	}
	return children, err
}

// seeRefusals asks for a page, and places an order, again and again until one of each is answered.
func (d postgresDrill) seeRefusals(ctx context.Context, outage string, began time.Time) {
	user := d.sessions[0]
	requests := []func(context.Context) error{
		func(ctx context.Context) error { _, err := user.Get(ctx, "/orders"); return err },
		func(ctx context.Context) error {
			_, err := d.load.placeFrom(ctx, user, visitor.NewKey(), d.load.anyLines())
			return err
		},
	}
	for i, what := range []string{"page", "call"} {
		var err error
		await(ctx, func() bool {
			impatient, cancel := context.WithTimeout(ctx, 500*ms)
			defer cancel()
			err = requests[i](impatient)
			return !errors.Is(err, context.DeadlineExceeded)
		})
		d.unclear.check(fmt.Sprintf("%s, %s (%v)", outage, what, err), isUnavailable(err))
		d.toRefusal.add(outage+", "+what, began, time.Now())
	}
}

func (d postgresDrill) seeRecovery(ctx context.Context, outage string) error {
	back := time.Now()
	if !d.orderGetsThrough(ctx) {
		return fmt.Errorf("no order got through after the %s", outage)
	}
	d.toRecovery.add(outage, back, time.Now())
	return flow.Sleep(ctx, time.Until(back.Add(afterGrace)))
}
