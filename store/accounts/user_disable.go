package accounts

import (
	"context"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

type disabling struct {
	Login    string
	Disabled bool
}

var disableUser = declareFenced(gate.Declare("users.disable", model.ManageUsers, gate.Each(applyDisable), gate.UndoWith(undoUsers)))

// SetDisabled shuts a user out, or lets them sign in again. Their sessions and tokens end for good.
func (a *Accounts) SetDisabled(ctx context.Context, actor model.Actor, login string, disabled bool) error {
	_, err := doFenced(ctx, a, disableUser, catalog.Batch{Actor: actor}, disabling{login, disabled})
	return err
}

func applyDisable(ctx context.Context, tx *db.Tx, write *gate.Write[fenced[disabling], saved]) error {
	request := write.In.Request
	r, err := openRoster(ctx, tx, write.Actor, request.Login)
	if err != nil {
		return err
	}
	user, exists := r.users[model.CodeKey(request.Login)]
	if !exists {
		return unknownUser(request.Login)
	}
	user.Disabled = request.Disabled
	if _, err := r.put(user); err != nil {
		return err
	}
	return finish(write, r, write.In.held)
}
