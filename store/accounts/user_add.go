package accounts

import (
	"context"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

var addUser = gate.Declare("users.add", model.ManageUsers, gate.Each(applyAdd), gate.UndoWith(undoUsers))

// AddUser adds a user who will set their own password with a one-time code. It refuses a login that is taken.
func (a *Accounts) AddUser(ctx context.Context, actor model.Actor, change UserChange) (User, error) {
	if _, err := addUser.Do(ctx, a.db, actor, "", change); err != nil {
		return User{}, err
	}
	return findUser(ctx, a.db, actor, change.Login)
}

// EditUser is SaveUsers for one user who exists, and only as the editor last saw them.
func (a *Accounts) EditUser(ctx context.Context, actor model.Actor, change UserChange) error {
	if change.Version <= 0 {
		return model.Conflict("accounts.stale")
	}
	outcomes, err := a.SaveUsers(ctx, catalog.Batch{Actor: actor}, []UserChange{change})
	if err == nil && outcomes[0].Err != nil {
		return outcomes[0].Err
	}
	return err
}

func applyAdd(ctx context.Context, tx *db.Tx, write *gate.Write[UserChange, saved]) error {
	return add(ctx, tx, write, write.In)
}

func add[In any](ctx context.Context, tx *db.Tx, write *gate.Write[In, saved], change UserChange) error {
	shops := readShops(tx, write.Actor, []UserChange{change})
	r, err := openRoster(ctx, tx, write.Actor, change.Login)
	if err != nil {
		return err
	}
	if taken, exists := r.users[model.CodeKey(change.Login)]; exists {
		return model.Conflict("accounts.login_taken", "Login", taken.Login)
	}
	if _, err := change.applyTo(r, shops); err != nil {
		return err
	}
	return finish(write, r, nil)
}
