package catalog

import (
	"context"
	"reflect"
	"slices"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// undo puts back each field that the write changed, unless someone has changed that field since. A record that the
// write added is removed if nobody has touched it; one that history may refer to never is, so that needs a person.
func (t table[R]) undo(ctx context.Context, tx *db.Tx, write gate.Undoing[[]*R, saved[R]]) error {
	if !t.removable && slices.Contains(write.Prior, nil) {
		return model.Conflict("catalog.addition_stays")
	}
	s, err := enter(ctx, tx, model.System)
	if err != nil {
		return err
	}
	current, err := t.load(ctx, tx, write.Out.Records)
	if err != nil {
		return err
	}
	var restored, added []R
	for i, after := range slices.Backward(write.Out.Records) {
		now := current[after.identity()].Record
		if now == nil {
			continue
		}
		if write.Prior[i] == nil {
			if reflect.DeepEqual(*now, after) {
				added = append(added, after)
			}
			continue
		}
		back := revert(*now, *write.Prior[i], after)
		if reflect.DeepEqual(back, *now) {
			continue
		}
		if err := t.check(ctx, s, now, back); err != nil {
			return err
		}
		restored, current[after.identity()] = append(restored, back), stored[R]{Record: &back}
	}
	if err := t.write(tx, restored); err != nil {
		return err
	}
	return t.remove(tx, added)
}

// revert gives now with before's value in each field that still has after's.
func revert[R record](now, before, after R) R {
	result := reflect.ValueOf(&now).Elem()
	for i := range result.NumField() {
		if reflect.DeepEqual(result.Field(i).Interface(), reflect.ValueOf(after).Field(i).Interface()) {
			result.Field(i).Set(reflect.ValueOf(before).Field(i))
		}
	}
	return now
}
