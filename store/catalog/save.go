package catalog

import (
	"cmp"
	"context"
	"reflect"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Batch says who saves a set of changes, and how.
type Batch struct {
	Actor  model.Actor
	Key    string // if set, a repeat gives the first outcomes and changes nothing
	DryRun bool
}

// Outcome is what became of one change. A refused change doesn't affect its neighbours.
type Outcome struct {
	Changed bool         `json:"changed,omitempty"`
	Err     *model.Error `json:"refusal,omitempty"`
}

// Absent, as a change's Version, says that its editor saw no record: it may add one, and never overwrites.
const Absent = -1

// IsStale reports the refusal of a change whose editor hadn't seen the record as it now is.
func IsStale(err error) bool {
	refusal := model.AsError(err)
	return refusal != nil && (refusal.Key == "catalog.stale" || refusal.Key == "catalog.exists")
}

// Optional is a field of a change. Unless it is set, the stored value stays.
type Optional[T any] struct {
	IsSet bool
	Value T
}

// Set makes an Optional that is set.
func Set[T any](value T) Optional[T] { return Optional[T]{IsSet: true, Value: value} }

func (o Optional[T]) copyTo(field *T) {
	if o.IsSet {
		*field = o.Value
	}
}

// draft is one change, with the codes that it mentions looked up.
type draft[R record] struct {
	blank   R   // the record's identity, and the defaults of a new one
	version int // the one that the editor saw; zero: any
	edit    func(*R) error
}

// refused is the draft of a change that mentions something unknown.
func refused[R record](err error) draft[R] { return draft[R]{edit: func(*R) error { return err }} }

// saved is a write's journalled result.
type saved[R record] struct {
	Outcomes []Outcome `json:"outcomes"`
	Records  []R       `json:"records"` // as left by each change that did something
}

// scope is one transaction's view of the catalogue. Catalogue writes take turns, so it stays true.
type scope struct {
	tx         *db.Tx
	actor      model.Actor
	warehouses map[int64]Warehouse
}

func enter(ctx context.Context, tx *db.Tx, actor model.Actor) (*scope, error) {
	if !tx.Rehearsal {
		tx.Queue(`SELECT pg_advisory_xact_lock($1, 0)`, db.LockCatalog)
	}
	warehouses, err := db.All[Warehouse](ctx, tx, selectWarehouses)
	s := &scope{tx: tx, actor: actor, warehouses: map[int64]Warehouse{}}
	for _, warehouse := range warehouses {
		s.warehouses[warehouse.ID] = warehouse
	}
	return s, err
}

// declare makes the operation that saves changes of type C to a table.
func declare[C any, R record](t table[R], drafts func(context.Context, *scope, []C) ([]draft[R], error)) *gate.Operation[[]C, saved[R]] {
	apply := func(ctx context.Context, tx *db.Tx, write *gate.Write[[]C, saved[R]]) error {
		s, err := enter(ctx, tx, write.Actor)
		if err != nil {
			return err
		}
		all, err := drafts(ctx, s, write.In)
		if err != nil {
			return err
		}
		var prior []*R
		if write.Out, prior, err = t.apply(ctx, s, all); err != nil {
			return err
		}
		write.Prior, write.Subject, write.Unchanged = prior, t.name, len(prior) == 0
		if len(prior) == 1 {
			write.Subject = t.name + ":" + write.Out.Records[0].identity()
		}
		return nil
	}
	return gate.Declare(t.name+".save", cmp.Or(t.permission, model.WriteCatalog), gate.Each(apply), gate.UndoWith(t.undo))
}

func save[C any, R record](ctx context.Context, c *Catalog, op *gate.Operation[[]C, saved[R]], batch Batch, changes []C) ([]Outcome, error) {
	write := &gate.Write[[]C, saved[R]]{Actor: batch.Actor, Key: batch.Key, In: changes}
	if !batch.DryRun {
		op.DoAll(ctx, c.db, write)
	} else if err := op.Rehearse(ctx, c.db, write); err != nil {
		return nil, err
	}
	if write.Err != nil {
		return nil, write.Err
	}
	return write.Out.Outcomes, nil
}

// apply carries out drafts in order. prior runs parallel to the result's Records, and is nil where one is new.
func (t table[R]) apply(ctx context.Context, s *scope, drafts []draft[R]) (result saved[R], prior []*R, err error) {
	current, err := t.load(ctx, s.tx, db.Column(drafts, func(d draft[R]) R { return d.blank }))
	if err != nil {
		return result, nil, err
	}
	result.Outcomes = make([]Outcome, len(drafts))
	for i, d := range drafts {
		before := current[d.blank.identity()]
		after, err := t.revise(ctx, s, before, d)
		switch {
		case model.IsKind(err, model.KindUnavailable), err != nil && model.AsError(err) == nil:
			return result, nil, err
		case err != nil:
			result.Outcomes[i].Err = model.AsError(err)
		case before.Record == nil || !reflect.DeepEqual(*before.Record, after):
			result.Outcomes[i].Changed = true
			prior, result.Records = append(prior, before.Record), append(result.Records, after)
			current[after.identity()] = stored[R]{Record: &after, Version: before.Version + 1}
		}
	}
	return result, prior, t.write(s.tx, result.Records)
}

func (t table[R]) revise(ctx context.Context, s *scope, before stored[R], d draft[R]) (R, error) {
	after := d.blank
	if before.Record != nil {
		if after = *before.Record; d.version == Absent {
			return after, model.Conflict("catalog.exists")
		}
	}
	if err := d.edit(&after); err != nil {
		return after, err
	}
	if err := t.check(ctx, s, before.Record, after); err != nil {
		return after, err
	}
	if d.version > 0 && d.version != before.Version {
		return after, model.Conflict("catalog.stale")
	}
	return after, nil
}
