package accounts

import (
	"context"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// NewUser describes a user who can sign in at once.
type NewUser struct {
	Login    string
	Name     string
	Role     model.Role
	Country  string // empty: every country
	Shop     string // a shopkeeper's, by code
	Password string
}

type creation struct {
	Change       UserChange
	passwordHash string
}

var createUser = gate.Declare("users.create", model.ManageUsers, gate.Each(applyCreate), gate.UndoWith(undoUsers))

// CreateUser adds a user. It refuses a login that is taken.
func (a *Accounts) CreateUser(ctx context.Context, actor model.Actor, user NewUser) (User, error) {
	hash, err := a.hashGivenPassword(ctx, actor, user.Login, user.Password)
	if err != nil {
		return User{}, err
	}
	change := UserChange{
		Login: user.Login, Name: user.Name, Role: user.Role, Country: catalog.Set(user.Country), Shop: catalog.Set(user.Shop),
	}
	if _, err := createUser.Do(ctx, a.db, actor, "", creation{change, hash}); err != nil {
		return User{}, err
	}
	return findUser(ctx, a.db, actor, user.Login)
}

func applyCreate(ctx context.Context, tx *db.Tx, write *gate.Write[creation, saved]) error {
	change := write.In.Change
	if err := add(ctx, tx, write, change); err != nil {
		return err
	}
	storePassword(tx, change.Login, write.In.passwordHash, write.ID)
	return nil
}
