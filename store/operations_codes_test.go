package store_test

import (
	"testing"

	"surtido/store/accounts"
	"surtido/store/model"
	"surtido/store/storetest"
)

func codeTrials(t *testing.T) map[string]trial {
	t.Helper()
	const (
		holders  = `SELECT user_id FROM enrolment_codes`
		password = "la frase de antes"
	)
	issuing := func(logins ...string) func(*storetest.Company, model.Actor) error {
		return func(c *storetest.Company, actor model.Actor) error {
			_, err := c.Accounts.IssueCodes(t.Context(), actor, logins)
			return err
		}
	}
	changing := func(c *storetest.Company, actor model.Actor) error {
		return c.Accounts.ChangePassword(t.Context(), actor, password, "la frase de ahora", accounts.Client{})
	}
	return map[string]trial{
		"codes.issue": {write: issuing("viewer", "other"), later: issuing("other"), state: holders},
		"codes.issue_field": {
			write: func(c *storetest.Company, actor model.Actor) error {
				if actor.Role == model.RoleAdmin { // whose codes are the operation above
					actor = c.As("security")
				}
				return issuing("vendor", "other")(c, actor)
			},
			later: issuing("other"), state: holders,
		},
		"codes.invite": {
			write: func(c *storetest.Company, actor model.Actor) error {
				_, err := c.Accounts.IssueShopkeeperCode(t.Context(), actor, "shopkeeper")
				return err
			},
			later: issuing("other"), state: holders,
		},
		// The inverse takes the chosen password away. It can't bring back the one before, which was never journalled.
		"account.change_password": {
			before: func(c *storetest.Company) {
				for _, login := range []string{"admin", "colleague"} {
					c.Must(c.Accounts.SetPassword(t.Context(), model.System, login, password))
				}
			},
			write: changing, later: changing,
			state: `SELECT login FROM users u JOIN journal j ON j.id = u.password_by WHERE j.operation = 'account.change_password'`,
		},
	}
}
