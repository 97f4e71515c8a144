package drill

import (
	"context"
	"fmt"
	"sync"
	"time"

	"surtido/internal/flow"
	"surtido/internal/visitor"
)

// The most times the normal rate of sign-ins that is tried.
const highestMultiple = 160

// risingSignIns sends intruders among ever more honest sign-ins. The promise is judged at 1, 3 and 5 times
// the normal rate; beyond that the drill only looks for where the alert starts to lag.
func risingSignIns(ctx context.Context, t *trial) error {
	missed := t.count("intruders not alerted, up to 5 times the rate", 0)
	victim, _, err := t.newVendor(ctx)
	if err != nil {
		return err
	}
	for _, multiple := range []int{1, 3, 5} {
		if _, err := t.intrudeAt(ctx, victim, multiple, Goal{Required: intruderLimit}, missed); err != nil {
			return err
		}
	}
	if err := t.countFalseAlarms(ctx, "honest sign-ins that raised an alert", 0, t.load.signInsSince(t.began)); err != nil {
		return err
	}

	t.loadUntil = time.Now()
	for multiple := 10; multiple <= highestMultiple; multiple *= 2 {
		lost := &Count{}
		slowest, err := t.intrudeAt(ctx, victim, multiple, Goal{}, lost)
		switch rate := multiple * signInRate; {
		case ctx.Err() != nil:
			return err
		case err != nil:
			t.note("At %d sign-ins a second an intruder could no longer sign in: %v.", rate, err)
		case lost.Wrong > 0:
			t.note("At %d sign-ins a second, %d of %d alerts never came.", rate, lost.Wrong, lost.Of)
		case slowest > time.Duration(intruderLimit):
			t.note("It lags at %d sign-ins a second: %s from sending the password to the alert. "+
				"The times above leave out the wait for the password to be checked.", rate, Millis(slowest))
		default:
			continue
		}
		return nil
	}
	t.note("It didn't lag up to %d sign-ins a second.", highestMultiple*signInRate)
	return nil
}

// intrudeAt returns the longest time from an intruder's sending the password to the alert.
func (t *trial) intrudeAt(ctx context.Context, victim vendor, multiple int, goal Goal, missed *Count) (slowest time.Duration, err error) {
	timing := t.timing(fmt.Sprintf("session opened to alert, at %d sign-ins a second", multiple*signInRate), goal)
	cases, interval := pick(t.options, 4, 10), pick(t.options, 750*ms, 1500*ms)

	var extra sync.WaitGroup
	defer extra.Wait()
	arriving, stop := context.WithTimeout(ctx, time.Duration(cases)*interval)
	defer stop()
	if multiple > 1 {
		signIn := func(time.Time) { _ = t.load.signIn(ctx) } // Past the limit they are meant to fail.
		if goal.Required != 0 {
			signIn = t.load.recorded(ctx, t.load.signIn)
		}
		extra.Go(func() { t.arrivals(arriving, float64((multiple-1)*signInRate), signIn) })
	}

	var mutex sync.Mutex
	err = spread(ctx, cases, interval, func(ctx context.Context, _ int) error {
		if err := flow.Sleep(ctx, interval); err != nil {
			return err
		}
		device, sent := visitor.NewDevice(), time.Now()
		alert, alerted, err := t.intrude(ctx, victim.login, device, device.Fingerprint())
		if err != nil {
			return err
		}
		if missed.check(device.Fingerprint(), alerted); alerted {
			timing.add(device.Fingerprint(), alert.Data.OpenedAt, alert.At)
			mutex.Lock()
			defer mutex.Unlock()
			slowest = max(slowest, alert.At.Sub(sent))
		}
		return nil
	})
	return slowest, err
}
