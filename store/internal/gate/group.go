package gate

import (
	"context"
	"crypto/rand"
	"fmt"
	"runtime/debug"
	"sync"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

const (
	// Two sets at once keep PostgreSQL busy while one is being prepared; more only make sets smaller.
	setsInFlight = 2
	maxWaiting   = 4096
	// A set gives up on a lock this soon, so that one contended write can't hold up the others.
	setLockWait  = 250 * time.Millisecond
	contendedFor = 10 * time.Second
	setTimeout   = 30 * time.Second
)

// queue holds the writes that wait for a set.
type queue[In, Out any] struct {
	sync.Mutex
	writes  []*Write[In, Out]
	results []chan error
	runners int
}

// join takes the write through the next set, or alone if that set fails.
func (op *Operation[In, Out]) join(ctx context.Context, d *db.DB, write *Write[In, Out]) {
	// A commit that reports an error may have gone through. With a key, the second try then replays.
	if write.Key == "" {
		write.Key = rand.Text()
	}
	stored, ok := op.queues.Load(d)
	if !ok {
		stored, _ = op.queues.LoadOrStore(d, &queue[In, Out]{})
	}
	q, result := stored.(*queue[In, Out]), make(chan error, 1)

	q.Lock()
	if len(q.writes) >= maxWaiting {
		q.Unlock()
		write.Err = model.Unavailable("error.unavailable")
		return
	}
	q.writes, q.results = append(q.writes, write), append(q.results, result)
	if q.runners < setsInFlight {
		q.runners++
		go op.drain(context.WithoutCancel(ctx), d, q)
	}
	q.Unlock()

	if err := <-result; err != nil {
		op.DoAll(ctx, d, write)
	}
}

func (op *Operation[In, Out]) drain(ctx context.Context, d *db.DB, q *queue[In, Out]) {
	for {
		q.Lock()
		n := setLength(q.writes)
		if n == 0 {
			q.runners--
			q.Unlock()
			return
		}
		set, results := q.writes[:n:n], q.results[:n:n]
		q.writes, q.results = q.writes[n:], q.results[n:]
		q.Unlock()

		err := op.runShared(ctx, d, set)
		for _, result := range results {
			result <- err
		}
	}
}

// runShared turns a panic into a failed set. It then comes again for the guilty write alone, in its caller.
func (op *Operation[In, Out]) runShared(ctx context.Context, d *db.DB, set []*Write[In, Out]) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s panicked: %v\n%s", op.Name, cause, debug.Stack())
		}
	}()
	ctx, cancel := context.WithTimeout(ctx, setTimeout)
	defer cancel()
	return op.run(ctx, d, set, runMode{lockWait: setLockWait})
}
