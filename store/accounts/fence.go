package accounts

import (
	"context"
	"errors"
	"slices"

	"github.com/jackc/pgx/v5"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// fences lists the users whose fence a transaction holds exclusively.
type fences []int64

// fencesNeeded rolls back a transaction that found out too late whose sessions it must end.
type fencesNeeded []int64

func (fencesNeeded) Error() string { return "ending sessions needs their users' fences" }

func (held fences) require(users ...int64) error {
	sorted := slices.Sorted(slices.Values(held))
	for _, user := range users {
		if _, found := slices.BinarySearch(sorted, user); !found {
			return fencesNeeded(users)
		}
	}
	return nil
}

// endSessionsOf ends every session and token of the users.
func (held fences) endSessionsOf(tx *db.Tx, users ...int64) error {
	err := held.require(users...)
	if err == nil && len(users) > 0 {
		endSessions(tx, `user_id = ANY ($1::int[])`, users)
	}
	return err
}

// endSessions needs the exclusive fence of the users concerned, so that no write of theirs commits afterwards.
func endSessions(tx *db.Tx, condition string, args ...any) {
	tx.Publish(model.TopicSignIns)
	tx.Each(func(row pgx.CollectableRow) error {
		id, err := pgx.RowTo[int64](row)
		tx.Revoke(id)
		return err
	}, `UPDATE sessions SET ended_at = clock_timestamp()
		WHERE ended_at IS NULL AND coalesce(expires_at > statement_timestamp(), true) AND `+condition+` RETURNING id`, args...)
}

// fenced is the input of an operation that may end sessions.
type fenced[In any] struct {
	Request In
	held    fences
}

func declareFenced[In, Out any](operation *gate.Operation[fenced[In], Out]) *gate.Operation[fenced[In], Out] {
	return operation.Excluding(func(in fenced[In]) []int64 { return in.held })
}

// doFenced runs such an operation. Fences come before any other lock, but only the operation can tell which it
// needs, so it starts again with those. An import that changes nobody's access thus makes nobody wait.
func doFenced[In, Out any](ctx context.Context, a *Accounts, op *gate.Operation[fenced[In], Out], batch catalog.Batch, request In) (Out, error) {
	write := &gate.Write[fenced[In], Out]{Actor: batch.Actor, Key: batch.Key, In: fenced[In]{Request: request}}
	if batch.DryRun {
		_ = op.Rehearse(ctx, a.db, write) // The write keeps the error.
		return write.Out, write.Err
	}
	for {
		op.DoAll(ctx, a.db, write)
		needed, again := errors.AsType[fencesNeeded](write.Err)
		if !again {
			return write.Out, write.Err
		}
		write.In.held = append(write.In.held, needed...)
	}
}

// fenceLogins takes the users' exclusive fences, in a transaction that hasn't come through the gate with them.
func fenceLogins(ctx context.Context, tx *db.Tx, keys ...string) (fences, error) {
	ids, err := db.Values[int64](ctx, tx, `SELECT id FROM users WHERE key = ANY ($1)`, keys)
	gate.Fence(tx, nil, ids)
	return ids, err
}
