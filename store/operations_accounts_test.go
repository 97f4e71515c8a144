package store_test

import (
	"testing"

	"surtido/store/accounts"
	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/storetest"
)

func accountTrials(t *testing.T) map[string]trial {
	t.Helper()
	type write = func(*storetest.Company, model.Actor) error
	save := func(change accounts.UserChange) write {
		return func(c *storetest.Company, actor model.Actor) error {
			return firstRefusal(c.Accounts.SaveUsers(t.Context(), catalog.Batch{Actor: actor}, []accounts.UserChange{change}))
		}
	}
	token := func(login string) write {
		return func(c *storetest.Company, actor model.Actor) error {
			_, err := c.Accounts.CreateToken(t.Context(), actor, login, "")
			return err
		}
	}
	newPhone := save(accounts.UserChange{Login: "other", Name: "Other", Role: model.RoleVendor, Phone: catalog.Set("999 111 222")})
	const people = `SELECT login, name, role, phone, password_hash FROM users WHERE NOT disabled`
	return map[string]trial{
		"users.create": {
			write: func(c *storetest.Company, actor model.Actor) error {
				_, err := c.Accounts.CreateUser(t.Context(), actor, accounts.NewUser{Login: "mole", Name: "Mole", Role: model.RoleManager, Password: "a long enough secret"})
				return err
			},
			later: newPhone, state: people,
		},
		"users.save": {
			write: save(accounts.UserChange{Login: "other", Name: "Other", Role: model.RoleVendor, Department: catalog.Set("Wrong"), Phone: catalog.Set("1")}),
			later: newPhone, state: `SELECT login, department, phone FROM users`,
		},
		"users.disable": {
			write: func(c *storetest.Company, actor model.Actor) error {
				return c.Accounts.SetDisabled(t.Context(), actor, "other", true)
			},
			later: newPhone, state: people,
		},
		"users.set_password": {
			write: func(c *storetest.Company, actor model.Actor) error {
				return c.Accounts.SetPassword(t.Context(), actor, "other", "a long enough secret")
			},
			later: newPhone, state: people,
		},
		"tokens.create": {
			write: token("manager"), later: token("manager"),
			state: `SELECT count(*) FROM live_sessions WHERE token_hash IS NOT NULL`,
		},
	}
}
