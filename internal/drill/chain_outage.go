package drill

import (
	"context"
	"slices"
	"syscall"
	"time"

	"surtido/internal/flow"
	"surtido/internal/standin"
	"surtido/store/model"
)

// kills ends each stage's only process with SIGKILL, with an order in its hands.
func kills(ctx context.Context, t *trial) error {
	o := t.outages(model.CauseStageDown)
	toSignal := t.timing("kill, or arrival at the dead stage, to signal", killGoal)
	o.toDestination = t.timing("signal to resumed or in the inbox", destinationGoal)
	for i := range pick(t.options, 3, 15) {
		stage := stages[i%len(stages)]
		err := o.run(ctx, outage{
			stage: stage, length: pick(t.options, 4*time.Second, 45*time.Second), toSignal: toSignal,
			begin: syscall.SIGKILL, end: func() error { return t.startRole(ctx, stage) },
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// pauses stops a stage's only process with SIGSTOP, under several heartbeats: for one beat, which must
// raise nothing, and then until it is noticed.
func pauses(ctx context.Context, t *trial) error {
	const defaultHeartbeat = time.Second
	// An order may pass its own deadline before its worker has missed a beat.
	o := t.outages(model.CauseStageDown, model.CauseOrderStuck)
	o.toDestination = t.timing("signal to resumed or in the inbox", destinationGoal)
	turn := 0
	for _, heartbeat := range pick(t.options,
		[]time.Duration{500 * ms, defaultHeartbeat, 2 * time.Second},
		[]time.Duration{250 * ms, 500 * ms, defaultHeartbeat, 2 * time.Second, 4 * time.Second},
	) {
		goal, setting := Goal{Required: signalLimit}, "with a heartbeat of "+Millis(heartbeat).String()
		if heartbeat == defaultHeartbeat {
			goal, setting = pauseGoal, setting+" (the default)"
		}
		toSignal := t.timing("pause, or arrival at the paused stage, to signal, "+setting, goal)
		declared := t.count("pauses of one beat taken for a stage down, "+setting, 0)
		declared.Timed = true
		for range pick(t.options, 1, 3) {
			stage := stages[turn%len(stages)]
			turn++
			if err := t.startRole(ctx, stage, "--heartbeat", heartbeat.String()); err != nil {
				return err
			}
			if err := t.pauseBriefly(ctx, stage, heartbeat, declared); err != nil {
				return err
			}
			err := o.run(ctx, outage{
				stage: stage, length: pick(t.options, 0, 10*time.Second), toSignal: toSignal,
				begin: syscall.SIGSTOP, end: func() error { return t.processes[stage].Signal(syscall.SIGCONT) },
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *trial) pauseBriefly(ctx context.Context, stage string, length time.Duration, declared *Count) error {
	stuck, err := t.stick(ctx, stage, t.outside.Freeze)
	if err != nil {
		return err
	}
	if err := t.processes[stage].Signal(syscall.SIGSTOP); err != nil {
		return err
	}
	stuck.Lift()
	if err := flow.Sleep(ctx, length); err != nil {
		return err
	}
	if err := t.processes[stage].Signal(syscall.SIGCONT); err != nil {
		return err
	}
	passed := t.awaitNone(ctx, waitingAt+` AND order_id = $2::text::bigint`, stage, stuck.id)
	declared.check("order "+stuck.id, passed && !slices.ContainsFunc(t.calls(standin.Stalled, stuck.id, stage), func(c standin.Call) bool {
		return c.Data.Cause == string(model.CauseStageDown)
	}))
	return nil
}

const (
	atStage   = ` FROM order_states WHERE stage = $1 AND status IN ('preparing', 'in_review')`
	waitingAt = `SELECT count(*)` + atStage
)

// outage is a time during which no worker serves a stage.
type outage struct {
	stage    string
	length   time.Duration
	begin    syscall.Signal
	end      func() error
	toSignal *Timing
}

type outages struct {
	*trial
	causes        []model.Cause
	missed        *Count
	ending        ending
	toDestination *Timing
}

func (t *trial) outages(causes ...model.Cause) *outages {
	return &outages{trial: t, causes: causes, missed: t.count("orders not signalled once, with the stage and cause", 0), ending: t.ending()}
}

// run follows every order that comes to wait for the stage: the one put in its hands, and the background's.
func (o *outages) run(ctx context.Context, out outage) error {
	stuck, err := o.stick(ctx, out.stage, o.outside.Freeze)
	if err != nil {
		return err
	}
	// Not at the same point of every sweep and heartbeat.
	if err := flow.Sleep(ctx, o.between(0, 500*ms)); err != nil {
		return err
	}
	began := time.Now()
	if err := o.processes[out.stage].Signal(out.begin); err != nil {
		return err
	}
	stuck.Lift()
	o.awaitCall(ctx, standin.Stalled, stuck.id, out.stage)
	if err := flow.Sleep(ctx, time.Until(began.Add(out.length))); err != nil {
		return err
	}
	waiting, err := o.texts(ctx, `SELECT order_id::text`+atStage, out.stage)
	if err != nil {
		return err
	}
	await(ctx, func() bool {
		return !slices.ContainsFunc(waiting, func(id string) bool { return len(o.calls(standin.Stalled, id, out.stage)) == 0 })
	})
	if err := out.end(); err != nil {
		return err
	}

	return spread(ctx, len(waiting), 0, func(ctx context.Context, i int) error {
		id := waiting[i]
		ready, reached, err := o.ending.check(ctx, id)
		o.missed.check("order "+id, o.signalledOnce(id, out.stage, o.causes...))
		if signals := o.calls(standin.Stalled, id, out.stage); reached && len(signals) > 0 {
			entered, settled := timesAt(ready.Data.Order, out.stage)
			out.toSignal.add("order "+id, slices.MaxFunc([]time.Time{began, entered}, time.Time.Compare), signals[0].At)
			if escalations := o.calls(standin.Escalated, id, out.stage); len(escalations) > 0 {
				settled = escalations[0].At
			}
			o.toDestination.add("order "+id, signals[0].Timestamp, settled)
		}
		return err
	})
}
