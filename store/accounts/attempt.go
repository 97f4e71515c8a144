package accounts

import (
	"context"
	"errors"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// The reasons of failures, which only security sees.
const (
	unknownLogin      = "unknown_login"
	wrongPassword     = "wrong_password"
	inactiveUser      = "inactive"
	wrongCode         = "wrong_code"
	wrongSecondFactor = "wrong_second_factor"
)

// attempt is a try at a secret.
type attempt struct {
	buckets buckets
	client  Client
	fenced  []int64 // the users whose shared fence it needs
}

// failure is a wrong guess.
type failure struct {
	refusal error
	userID  int64 // zero: unknown
	reason  string
}

func (f *failure) Error() string { return f.reason }

// settle judges the attempt in a transaction. A *failure from judge is counted, recorded and committed.
// Guesses sent together take turns here, and those past the limit learn nothing, right or wrong.
func (t attempt) settle(ctx context.Context, d *db.DB, judge func(*db.Tx) error) error {
	var failed *failure
	err := d.Transact(ctx, func(tx *db.Tx) error {
		gate.Fence(tx, t.fenced, nil)
		t.buckets.lock(tx)
		if err := t.buckets.check(ctx, tx); err != nil {
			return err
		}
		if err := judge(tx); !errors.As(err, &failed) {
			return err
		}
		t.buckets.fill(tx)
		tx.Publish(model.TopicSignIns)
		tx.Queue(`INSERT INTO sign_in_failures (user_id, address, reason) VALUES (nullif($1, 0), $2, $3)`,
			failed.userID, t.client.Address, failed.reason)
		tx.Queue(`
			DELETE FROM sign_in_failures WHERE at < now() - interval '90 days' AND id = ANY (ARRAY(
				SELECT id FROM sign_in_failures WHERE id < (SELECT min(id) + 10 FROM sign_in_failures) FOR UPDATE SKIP LOCKED))`)
		return nil
	})
	if err == nil && failed != nil {
		return failed.refusal
	}
	return err
}
