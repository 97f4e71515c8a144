package gate

import (
	"context"
	"crypto/rand"
	"time"

	"surtido/internal/flow"
	"surtido/store/internal/db"
	"surtido/store/model"
)

const (
	// Two sets at once keep PostgreSQL busy while one is being prepared; more only make sets smaller.
	setsInFlight = 2
	// More would only wait longer, and take the gateway's room from everything else.
	maxWaiting = 1024
	// A set gives up on a lock this soon, so that one contended write can't hold up the others.
	setLockWait  = 250 * time.Millisecond
	contendedFor = 10 * time.Second
	setTimeout   = 30 * time.Second
)

// join takes the write through the next set, or alone if that set fails.
func (op *Operation[In, Out]) join(ctx context.Context, d *db.DB, write *Write[In, Out]) {
	defer op.waiting.Add(-1)
	if op.waiting.Add(1) > maxWaiting {
		write.Err = model.Unavailable("error.unavailable")
		return
	}
	// A commit that reports an error may have gone through. With a key, the second try then replays.
	if write.Key == "" {
		write.Key = rand.Text()
	}
	if op.gatherer(d).Join(ctx, write) != nil {
		op.DoAll(ctx, d, write)
	}
}

func (op *Operation[In, Out]) gatherer(d *db.DB) *flow.Gatherer[*Write[In, Out]] {
	stored, ok := op.gatherers.Load(d)
	if !ok {
		stored, _ = op.gatherers.LoadOrStore(d, &flow.Gatherer[*Write[In, Out]]{
			AtOnce: setsInFlight, Length: setLength[In, Out],
			Run: func(ctx context.Context, set []*Write[In, Out]) error {
				ctx, cancel := context.WithTimeout(ctx, setTimeout)
				defer cancel()
				return op.run(ctx, d, set, runMode{lockWait: setLockWait})
			},
		})
	}
	return stored.(*flow.Gatherer[*Write[In, Out]])
}
