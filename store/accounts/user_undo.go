package accounts

import (
	"context"
	"slices"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// undoUsers puts back each field that the write changed, unless someone has changed that field since.
// History may refer to a user that the write added, so they are disabled instead of removed.
func undoUsers(ctx context.Context, tx *db.Tx, write gate.Undoing[[]*User, saved]) error {
	keys := db.Column(write.Out.Users, User.key)
	held, err := fenceLogins(ctx, tx, keys...)
	if err != nil {
		return err
	}
	r, err := openRoster(ctx, tx, model.System, keys...)
	if err != nil {
		return err
	}
	for i, after := range slices.Backward(write.Out.Users) {
		now := r.users[after.key()]
		if before := write.Prior[i]; before == nil {
			now.Disabled = true
		} else {
			now = now.without(*before, after)
		}
		if _, err := r.put(now); err != nil {
			return err
		}
	}
	return r.write(held)
}

// without gives the user with before's value in each field that still has after's.
func (u User) without(before, after User) User {
	putBack(&u.Name, before.Name, after.Name)
	putBack(&u.Country, before.Country, after.Country)
	putBack(&u.Department, before.Department, after.Department)
	putBack(&u.Phone, before.Phone, after.Phone)
	putBack(&u.Disabled, before.Disabled, after.Disabled)
	// A role and its shop are valid only together.
	if u.Role == after.Role && u.ShopID == after.ShopID {
		u.Role, u.ShopID = before.Role, before.ShopID
	}
	return u
}

func putBack[T comparable](now *T, before, after T) {
	if *now == after {
		*now = before
	}
}
