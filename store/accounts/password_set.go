package accounts

import (
	"context"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// passwordChange is also the journalled result, which leaves out the hash.
type passwordChange struct {
	Login string `json:"login"`
	hash  string
}

var setPassword = declareFenced(gate.Declare("users.set_password", model.ManageUsers, gate.Each(applyPassword), gate.UndoWith(undoPassword)))

// SetPassword gives a user a password, and ends their sessions and tokens.
func (a *Accounts) SetPassword(ctx context.Context, actor model.Actor, login, password string) error {
	hash, err := a.hashGivenPassword(ctx, actor, login, password)
	if err == nil {
		_, err = doFenced(ctx, a, setPassword, catalog.Batch{Actor: actor}, passwordChange{login, hash})
	}
	return err
}

// hashGivenPassword is hashNewPassword for one that an administrator chooses.
func (a *Accounts) hashGivenPassword(ctx context.Context, actor model.Actor, login, password string) (string, error) {
	if err := actor.Require(model.ManageUsers); err != nil {
		return "", err
	}
	return a.hashNewPassword(ctx, login, password)
}

func applyPassword(ctx context.Context, tx *db.Tx, write *gate.Write[fenced[passwordChange], passwordChange]) error {
	user, err := findUser(ctx, tx, write.Actor, write.In.Request.Login)
	if err != nil {
		return err
	}
	write.Out, write.Subject = passwordChange{Login: user.Login}, user.subject()
	storePassword(tx, user.Login, write.In.Request.hash, write.ID)
	return write.In.held.endSessionsOf(tx, user.ID)
}

func storePassword(tx *db.Tx, login, hash string, entryID int64) {
	tx.Queue(`UPDATE users SET password_hash = $2, password_at = clock_timestamp(), password_by = $3 WHERE key = $1`,
		model.CodeKey(login), hash, entryID)
}

func undoPassword(ctx context.Context, tx *db.Tx, write gate.Undoing[any, passwordChange]) error {
	held, err := fenceLogins(ctx, tx, model.CodeKey(write.Out.Login))
	if err != nil {
		return err
	}
	return withdrawPasswords(ctx, tx, held, write.EntryID)
}

// withdrawPasswords takes away the passwords that a journal entry set, if they are still in use.
// Those before them were never journalled, so their users need new ones.
func withdrawPasswords(ctx context.Context, tx *db.Tx, held fences, entryID int64) error {
	users, err := db.Values[int64](ctx, tx, `
		UPDATE users SET password_hash = NULL, password_at = NULL, password_by = NULL
		WHERE id = ANY ($1::int[]) AND password_by = $2 RETURNING id`, []int64(held), entryID)
	if err != nil {
		return err
	}
	return held.endSessionsOf(tx, users...)
}
