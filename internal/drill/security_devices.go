package drill

import (
	"context"
	"time"

	"surtido/internal/flow"
)

func changesOfDevice(ctx context.Context, t *trial) error {
	cases := pick(t.options, 10, 100)
	changes, err := t.changePhones(ctx, cases, func() time.Duration {
		return pick(t.options, t.between(time.Second, 3*time.Second), t.between(6*time.Second, time.Minute))
	})
	if err != nil {
		return err
	}
	return t.countFalseAlarms(ctx, "changes of device that raised an alert", cases/100, changes)
}

func signInsAfterEnrolling(ctx context.Context, t *trial) error {
	changes, err := t.changePhones(ctx, pick(t.options, 5, 20), func() time.Duration { return t.between(0, 800*ms) })
	if err != nil {
		return err
	}
	return t.countFalseAlarms(ctx, "sign-ins less than a second after enrolling that raised an alert", 0, changes)
}

// changePhones has vendors enrol a second phone with a new code, and sign in from it after a pause.
// Each result spans both the enrolment and the sign-in.
func (t *trial) changePhones(ctx context.Context, cases int, pause func() time.Duration) ([]signIn, error) {
	vendors, err := t.newVendors(ctx, cases)
	if err != nil {
		return nil, err
	}
	logins := make([]string, cases)
	for i, v := range vendors {
		logins[i] = v.login
	}
	codes, err := t.issueCodes(ctx, logins...)
	if err != nil {
		return nil, err
	}
	changes := make([]signIn, cases)
	return changes, spread(ctx, cases, pick(t.options, 300*ms, 500*ms), func(ctx context.Context, i int) error {
		sent := time.Now()
		changed, _, err := t.enrol(ctx, logins[i], codes[logins[i]])
		if err != nil {
			return err
		}
		if err := flow.Sleep(ctx, pause()); err != nil {
			return err
		}
		_, err = t.signIn(ctx, changed)
		changes[i] = signIn{logins[i], sent, time.Now()}
		return err
	})
}
