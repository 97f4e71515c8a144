package drill

import (
	"context"
	"time"

	"surtido/internal/standin"
	"surtido/store/model"
)

// frozenOrders has a live stage's partner go silent about one order. The deadline is fixed, so that
// the time past it is known from outside, and at the reference prototype's value.
func frozenOrders(ctx context.Context, t *trial) error {
	const deadline = 5 * time.Second
	missed := t.count("orders not signalled once, with the stage and order_stuck", 0)
	early := t.count("orders signalled before their deadline", 0)
	early.Timed = true
	ending := t.ending()
	toSignal := t.timing("order frozen to signal", frozenGoal)
	pastDeadline := t.timing("deadline to signal", pastDeadlineGoal)
	t.note("The deadline is fixed at %s here. R1 uses the learned one.", deadline)

	if err := t.startRole(ctx, "monitor", "--stage-deadline", deadline.String()); err != nil {
		return err
	}
	return spread(ctx, pick(t.options, 6, 15), pick(t.options, 330*ms, 5*time.Second), func(ctx context.Context, i int) error {
		stuck, err := t.stick(ctx, stages[i%len(stages)], t.outside.Lose)
		if err != nil {
			return err
		}
		id := "order " + stuck.id
		if signal, signalled := t.awaitCall(ctx, standin.Stalled, stuck.id, stuck.stage); signalled {
			toSignal.add(id, stuck.since, signal.At)
			pastDeadline.add(id, stuck.since.Add(deadline), signal.At)
			// The deadline starts at the claim, a moment before the partner hears of the order.
			early.check(id, signal.At.Sub(stuck.since) > deadline-500*ms)
		}
		stuck.Lift()
		_, _, err = ending.check(ctx, stuck.id)
		missed.check(id, t.signalledOnce(stuck.id, stuck.stage, model.CauseOrderStuck))
		return err
	})
}

// resumes freezes orders. For half the freeze is lifted at the signal, and the one resume must finish
// them; for the others it is kept, and they must go to a person.
func resumes(ctx context.Context, t *trial) error {
	d := resumeDrill{
		trial:      t,
		missed:     t.count("orders not signalled once, with the stage and order_stuck", 0),
		notResumed: t.count("orders whose pending stage, and no other, was not tried exactly once more", 0),
		troubled:   t.count("lifted freezes that went to a person", 0),
		abandoned:  t.count("kept freezes not in the inbox, once, with stage and cause", 0),
		leftOpen:   t.count("items that stayed open after their order recovered", 0),
		ending:     t.ending(),
		toSignal:   t.timing("order frozen to signal, with the learned deadline", Goal{Required: signalLimit}),
		toResume:   t.timing("signal to resume at the partner", resumeGoal),
		toInbox:    t.timing("signal to inbox", destinationGoal),
		whole:      t.timing("order frozen to stage finished or inbox", wholeStallGoal),
	}
	d.troubled.Timed, d.notResumed.Timed = true, true
	return spread(ctx, pick(t.options, 6, 30), pick(t.options, 330*ms, 2*time.Second), func(ctx context.Context, i int) error {
		stage := stages[i%len(stages)]
		if i%2 == 0 {
			return d.follow(ctx, stage, t.outside.Lose, d.lifted)
		}
		return d.follow(ctx, stage, t.outside.Freeze, d.kept)
	})
}

type resumeDrill struct {
	*trial
	missed, notResumed, troubled, abandoned, leftOpen *Count
	ending                                            ending
	toSignal, toResume, toInbox, whole                *Timing
}

func (d resumeDrill) follow(
	ctx context.Context, stage string, fault func(stage, shop string) *standin.Fault,
	onward func(context.Context, stuckOrder, standin.Call) error,
) error {
	stuck, err := d.stick(ctx, stage, fault)
	if err != nil {
		return err
	}
	defer stuck.Lift()
	id := "order " + stuck.id
	signal, signalled := d.awaitCall(ctx, standin.Stalled, stuck.id, stage)
	if signalled {
		d.toSignal.add(id, stuck.since, signal.At)
		if err := onward(ctx, stuck, signal); err != nil {
			return err
		}
		runs := d.calls(standin.StageRun, stuck.id, stage)
		if d.notResumed.check(id, len(runs) == 2 && len(d.calls(standin.StageRun, stuck.id, "")) == len(stages)+1); len(runs) > 1 {
			d.toResume.add(id, signal.Timestamp, runs[1].At)
		}
	}
	d.missed.check(id, d.signalledOnce(stuck.id, stage, model.CauseOrderStuck))
	return nil
}

func (d resumeDrill) lifted(ctx context.Context, stuck stuckOrder, _ standin.Call) error {
	stuck.Lift()
	ready, reached, err := d.ending.check(ctx, stuck.id)
	if reached {
		_, left := timesAt(ready.Data.Order, stuck.stage)
		d.whole.add("order "+stuck.id, stuck.since, left)
	}
	d.troubled.check("order "+stuck.id, len(d.calls(standin.Escalated, stuck.id, stuck.stage)) == 0)
	return err
}

const openItems = `SELECT count(*) FROM inbox_items WHERE order_id = $1::text::bigint AND closed_at IS NULL`

func (d resumeDrill) kept(ctx context.Context, stuck stuckOrder, signal standin.Call) error {
	id := "order " + stuck.id
	escalation, escalated := d.awaitCall(ctx, standin.Escalated, stuck.id, stuck.stage)
	if escalated {
		d.toInbox.add(id, signal.Timestamp, escalation.At)
		d.whole.add(id, stuck.since, escalation.At)
	}
	items, err := d.number(ctx, openItems+` AND stage = $2 AND cause = $3`, stuck.id, stuck.stage, model.CauseOrderStuck)
	if err != nil {
		return err
	}
	stuck.Lift()
	_, _, err = d.ending.check(ctx, stuck.id)
	d.abandoned.check(id, items == 1 && standin.Distinct(d.calls(standin.Escalated, stuck.id, stuck.stage)) == 1)
	d.leftOpen.check(id, d.awaitNone(ctx, openItems, stuck.id))
	return err
}
