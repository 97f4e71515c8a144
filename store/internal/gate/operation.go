// Package gate is the one way in for business writes. In one transaction it fences the actor, replays
// or claims the idempotency key, applies the operation, journals it and asks for the detector's verdict.
package gate

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"surtido/internal/flow"
	"surtido/store/internal/db"
	"surtido/store/model"
)

// Write is one request on its way through the gate.
type Write[In, Out any] struct {
	Actor model.Actor
	// Key makes the write happen once. It is the actor's own unless SharedKey is set.
	Key       string
	SharedKey bool
	In        In

	// ID is the journal entry's. Apply may store it; after a replay it is the first entry's.
	ID int64

	// Apply sets these. Out and Prior are journalled as JSON: they must hold no secret.
	Out       Out
	Prior     any
	Subject   string // what security would search for: "order:12", "user:ana"
	Unchanged bool   // nothing was done, so nothing is journalled
	Err       error  // refuses this write alone; Apply must have queued nothing for it

	// Replayed is set when Out comes from an earlier write with this key.
	Replayed bool

	inputHash []byte
	roleEntry int64
}

// Apply carries out a set of writes. Its own error rolls all of them back.
// It may run again for the same writes, so it must keep its effects in tx.
type Apply[In, Out any] func(ctx context.Context, tx *db.Tx, writes []*Write[In, Out]) error

// Each makes an Apply from a function of one write, whose error rolls the transaction back.
func Each[In, Out any](apply func(context.Context, *db.Tx, *Write[In, Out]) error) Apply[In, Out] {
	return func(ctx context.Context, tx *db.Tx, writes []*Write[In, Out]) error {
		for _, write := range writes {
			if err := apply(ctx, tx, write); err != nil {
				return err
			}
		}
		return nil
	}
}

// Declaration is what every operation must say about itself.
type Declaration struct {
	Name       string
	Permission model.Permission
	Inverse    Inverse
}

// Operation is a kind of business write.
type Operation[In, Out any] struct {
	Declaration

	apply     Apply[In, Out]
	excludes  func(In) []int64
	grouped   bool
	waiting   atomic.Int64
	gatherers sync.Map // one for each *db.DB
}

// Declare makes an operation. It can't be made without its permission and its inverse.
func Declare[In, Out any](name string, permission model.Permission, apply Apply[In, Out], inverse Inverse) *Operation[In, Out] {
	if permission == "" || inverse == (Inverse{}) {
		panic("operation " + name + " needs a permission and an inverse")
	}
	return &Operation[In, Out]{Declaration: Declaration{name, permission, inverse}, apply: apply}
}

// Grouped lets writes that arrive together share a transaction. A lone write never waits for company.
func (op *Operation[In, Out]) Grouped() *Operation[In, Out] {
	op.grouped = true
	return op
}

// Excluding names users whose fence the operation takes exclusively: their writes in flight
// finish first, and later ones see its result. It is for ending sessions and blocking.
func (op *Operation[In, Out]) Excluding(users func(In) []int64) *Operation[In, Out] {
	op.excludes = users
	return op
}

// Do carries out one write and returns its result. The key may be empty.
func (op *Operation[In, Out]) Do(ctx context.Context, d *db.DB, actor model.Actor, key string, in In) (Out, error) {
	write := &Write[In, Out]{Actor: actor, Key: key, In: in}
	if op.grouped {
		op.join(ctx, d, write)
	} else {
		op.DoAll(ctx, d, write)
	}
	return write.Out, write.Err
}

// DoAll carries out writes in order, in sets, and leaves each one's result in it.
func (op *Operation[In, Out]) DoAll(ctx context.Context, d *db.DB, writes ...*Write[In, Out]) {
	for len(writes) > 0 {
		set := writes[:setLength(writes)]
		writes = writes[len(set):]
		if len(set) > 1 && op.run(ctx, d, set, runMode{lockWait: setLockWait}) == nil {
			continue
		}
		for i := range set {
			op.runAlone(ctx, d, set[i:i+1])
		}
	}
}

// runAlone waits for a contended lock mostly outside its transaction. Writers who queued inside theirs
// would use up the pool, and one stuck warehouse would stop all the others.
func (op *Operation[In, Out]) runAlone(ctx context.Context, d *db.DB, write []*Write[In, Out]) {
	if op.excludes != nil { // It must keep its place in the queue for the fence, or new writes would starve it.
		_ = op.run(ctx, d, write, runMode{}) // The write keeps the error.
		return
	}
	began := time.Now()
	for db.IsContended(op.run(ctx, d, write, runMode{lockWait: setLockWait})) && time.Since(began) < contendedFor {
		if flow.Sleep(ctx, rand.N(min(time.Since(began), 2*time.Second))) != nil {
			return
		}
	}
}

// Rehearse gives writes the results that DoAll would, and changes nothing. Their keys must differ.
func (op *Operation[In, Out]) Rehearse(ctx context.Context, d *db.DB, writes ...*Write[In, Out]) error {
	return op.run(ctx, d, writes, runMode{rehearsal: true})
}

// Recall returns the result of the actor's earlier write with that key, whatever its input was.
func (op *Operation[In, Out]) Recall(ctx context.Context, d *db.DB, actor model.Actor, key string) (out Out, found bool, err error) {
	write := Write[In, Out]{Actor: actor, Key: key}
	result, found, err := db.Value[[]byte](ctx, d,
		`SELECT result FROM journal WHERE key = $1 AND operation = $2`, model.Storable(write.scopedKey()), op.Name)
	if found {
		err = json.Unmarshal(result, &out)
	}
	return out, found, err
}
