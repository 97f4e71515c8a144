package accounts

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// IssueSheet issues a code to each user of a role who has no password yet, in the order of their names.
// An empty country means all that the actor works in. Users who can already sign in are left alone.
func (a *Accounts) IssueSheet(ctx context.Context, actor model.Actor, role model.Role, country string) ([]Code, error) {
	users, err := a.profilesFor(ctx, actor, UserQuery{Role: role, Country: country, State: UserPending}.where(), MaxCodes+1)
	switch {
	case err != nil:
		return nil, err
	case len(users) == 0 || role == "":
		return nil, model.Conflict("users.sheet.nobody")
	case len(users) > MaxCodes:
		return nil, model.Invalid("users.sheet.too_many", "Max", MaxCodes)
	}
	return a.IssueCodes(ctx, actor, db.Column(users, func(user Profile) string { return user.Login }))
}
