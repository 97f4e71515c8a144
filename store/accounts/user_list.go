package accounts

import (
	"context"
	"strings"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// UserState is whether a user can sign in.
type UserState string

// The states of a user.
const (
	UserActive   UserState = "active"
	UserPending  UserState = "pending" // has set no password yet
	UserDisabled UserState = "disabled"
	UserBlocked  UserState = "blocked"
)

// UserStates lists them.
var UserStates = []UserState{UserActive, UserPending, UserDisabled, UserBlocked}

// Profile is a user as the screens show them.
type Profile struct {
	User
	State              UserState
	ShopCode, ShopName string
}

// UserQuery chooses users. Zero values choose all.
type UserQuery struct {
	Text    string // words of the name, login or phone
	Role    model.Role
	Country string
	State   UserState
	After   int64 // the Next of the page before
}

// UserPage is part of a list of users, by name.
type UserPage struct {
	Users []Profile
	Next  int64 // zero on the last page
}

const (
	usersPerPage   = 50
	maxSearchWords = 12
	userState      = `CASE WHEN u.disabled THEN 'disabled' WHEN u.blocked_at IS NOT NULL THEN 'blocked'
		WHEN u.password_hash IS NULL THEN 'pending' ELSE 'active' END`
)

// Users lists the users of the actor's country.
func (a *Accounts) Users(ctx context.Context, actor model.Actor, query UserQuery) (UserPage, error) {
	users, err := a.profilesFor(ctx, actor, query.where(), usersPerPage+1)
	if len(users) > usersPerPage {
		return UserPage{users[:usersPerPage], users[usersPerPage-1].ID}, err
	}
	return UserPage{Users: users}, err
}

// Profile finds a user of the actor's country.
func (a *Accounts) Profile(ctx context.Context, actor model.Actor, id int64) (Profile, error) {
	var where db.Where
	where.And("u.id = ?::bigint", id)
	users, err := a.profilesFor(ctx, actor, where, 1)
	if err != nil {
		return Profile{}, err
	}
	if len(users) == 0 {
		return Profile{}, model.NotFound("error.not_found")
	}
	return users[0], nil
}

func (q UserQuery) where() (where db.Where) {
	words := strings.Fields(model.Clip(q.Text, model.MaxNameLength))
	for _, word := range words[:min(len(words), maxSearchWords)] {
		where.And("strpos(u.search, (SELECT search_form(?))) > 0", word)
	}
	for _, filter := range [][2]string{{"u.role", string(q.Role)}, {"u.country", q.Country}, {userState, string(q.State)}} {
		if filter[1] != "" {
			where.And(filter[0]+" = ?", model.Storable(filter[1]))
		}
	}
	if q.After != 0 {
		where.And("(u.search, u.id) > (SELECT search, id FROM users WHERE id = ?::bigint)", q.After)
	}
	return where
}

// profilesFor lets in security too, who issue codes but change nobody.
func (a *Accounts) profilesFor(ctx context.Context, actor model.Actor, where db.Where, limit int) ([]Profile, error) {
	if err := actor.Require(model.ManageSecurity); err != nil {
		return nil, err
	}
	if actor.Country != "" {
		where.And("u.country = ?", actor.Country)
	}
	return readProfiles(ctx, a.db, where, limit)
}

func readProfiles(ctx context.Context, q db.Querier, where db.Where, limit int) ([]Profile, error) {
	return db.All[Profile](ctx, q, `
		SELECT listed.*, `+userState+`, coalesce(s.code, ''), coalesce(s.name, '')
		FROM users u LEFT JOIN shops s ON s.id = u.shop_id, LATERAL (`+selectUsers+`WHERE id = u.id) listed
		WHERE `+where.SQL()+` ORDER BY u.search, u.id LIMIT `+where.Arg(limit), where.Args...)
}
