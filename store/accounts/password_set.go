package accounts

import (
	"context"
	"unicode/utf8"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Limits on a password, in characters.
const (
	MinPasswordLength = 8
	MaxPasswordLength = 256
)

// passwordChange is also the journalled result, which leaves out the hash.
type passwordChange struct {
	Login string `json:"login"`
	hash  string
}

var setPassword = declareFenced(gate.Declare("users.set_password", model.ManageUsers, gate.Each(applyPassword), gate.UndoWith(undoPassword)))

// SetPassword gives a user a password, and ends their sessions and tokens.
func (a *Accounts) SetPassword(ctx context.Context, actor model.Actor, login, password string) error {
	hash, err := a.hashNewPassword(ctx, actor, password)
	if err == nil {
		_, err = doFenced(ctx, a, setPassword, catalog.Batch{Actor: actor}, passwordChange{login, hash})
	}
	return err
}

func (a *Accounts) hashNewPassword(ctx context.Context, actor model.Actor, password string) (string, error) {
	if err := actor.Require(model.ManageUsers); err != nil {
		return "", err
	}
	if length := utf8.RuneCountInString(password); length < MinPasswordLength || length > MaxPasswordLength {
		return "", model.Invalid("accounts.password_length", "Min", MinPasswordLength, "Max", MaxPasswordLength)
	}
	if password != model.Storable(password) {
		return "", model.Invalid("accounts.password_unreadable")
	}
	return a.hasher.hash(ctx, password)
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

// undoPassword takes away the password that the write set, if it is still in use. The one before
// it was never journalled, so the user needs a new one.
func undoPassword(ctx context.Context, tx *db.Tx, write gate.Undoing[any, passwordChange]) error {
	key := model.CodeKey(write.Out.Login)
	held, err := fenceLogins(ctx, tx, key)
	if err != nil {
		return err
	}
	users, err := db.Values[int64](ctx, tx, `
		UPDATE users SET password_hash = NULL, password_at = NULL, password_by = NULL
		WHERE key = $1 AND password_by = $2 RETURNING id`, key, write.EntryID)
	if err != nil {
		return err
	}
	return held.endSessionsOf(tx, users...)
}
