package accounts

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// User is someone who may sign in. It holds no secret, so it can be journalled.
type User struct {
	ID          int64      `json:"-"`
	Login       string     `json:"login"`
	Name        string     `json:"name"`
	Role        model.Role `json:"role"`
	Country     string     `json:"country,omitempty"` // empty: every country
	Department  string     `json:"department,omitempty"`
	Phone       string     `json:"phone,omitempty"`
	ShopID      int64      `json:"shop_id,omitempty"`
	Disabled    bool       `json:"disabled,omitempty"`
	Blocked     bool       `json:"-"`
	HasPassword bool       `json:"-"`
	Version     int        `json:"-"`
}

const selectUsers = `
	SELECT id, login, name, role, coalesce(country, ''), department, phone, coalesce(shop_id, 0), disabled,
		blocked_at IS NOT NULL, password_hash IS NOT NULL, version
	FROM users `

// User finds a user by login.
func (a *Accounts) User(ctx context.Context, actor model.Actor, login string) (User, error) {
	if err := actor.Require(model.ManageUsers); err != nil {
		return User{}, err
	}
	return findUser(ctx, a.db, actor, login)
}

// HasAdmin reports whether some administrator can sign in with a password.
func (a *Accounts) HasAdmin(ctx context.Context) (bool, error) {
	_, found, err := db.Value[int64](ctx, a.db, `
		SELECT id FROM users WHERE role = 'admin' AND password_hash IS NOT NULL AND NOT disabled LIMIT 1`)
	return found, err
}

func findUser(ctx context.Context, q db.Querier, actor model.Actor, login string) (User, error) {
	user, found, err := db.First[User](ctx, q, selectUsers+`WHERE key = $1`, model.CodeKey(login))
	if err == nil && (!found || !actor.WorksIn(user.Country)) {
		return User{}, unknownUser(login)
	}
	return user, err
}

func unknownUser(login string) error {
	return model.NotFound("accounts.unknown_user", "Login", model.Clip(login, model.MaxCodeLength))
}

func (u User) key() string     { return model.CodeKey(u.Login) }
func (u User) subject() string { return "user:" + u.Login }
func (u User) isActive() bool  { return !u.Disabled && !u.Blocked }

func (u User) administers() bool { return u.Role == model.RoleAdmin && u.isActive() }

// sameAccess reports whether a session opened as one user may go on as the other.
func (u User) sameAccess(other User) bool {
	return u.Role == other.Role && u.Country == other.Country && u.ShopID == other.ShopID && u.Disabled == other.Disabled
}

func (u User) check() error {
	for _, field := range []struct {
		text   string
		length int
	}{
		{u.Login, model.MaxCodeLength}, {u.Name, model.MaxNameLength},
		{u.Department, model.MaxNameLength}, {u.Phone, model.MaxCodeLength},
	} {
		if err := model.CheckText(field.text, field.length); err != nil {
			return err
		}
	}
	_, knownCountry := model.CountryByCode(u.Country)
	switch {
	case u.Login == "":
		return model.Invalid("accounts.login_missing")
	case strings.ContainsFunc(u.Login, func(r rune) bool { return !unicode.IsPrint(r) }):
		return model.Invalid("error.text_unreadable", "Text", u.Login)
	case u.key() == model.CodeKey(model.System.Login):
		return model.Invalid("accounts.login_reserved", "Login", u.Login)
	case u.Name == "":
		return model.Invalid("accounts.name_missing")
	case !slices.Contains(model.Roles, u.Role):
		roles := db.Column(model.Roles, func(role model.Role) string { return string(role) })
		return model.Invalid("accounts.unknown_role", "Role", model.Clip(string(u.Role), 30), "Roles", strings.Join(roles, ", "))
	case u.Country != "" && !knownCountry:
		return model.Invalid("accounts.unknown_country", "Country", model.Clip(u.Country, 30))
	case u.Role == model.RoleShopkeeper && u.ShopID == 0:
		return model.Invalid("accounts.shop_missing")
	case u.Role != model.RoleShopkeeper && u.ShopID != 0:
		return model.Invalid("accounts.shop_unwanted")
	}
	return nil
}
