package store_test

import (
	"testing"

	"surtido/store/model"
	"surtido/store/security"
	"surtido/store/storetest"
)

func securityTrials(t *testing.T) map[string]trial {
	t.Helper()
	type write = func(*storetest.Company, model.Actor) error
	user := func(login string) security.Target { return security.Target{Login: login} }
	blocking := func(login string) write {
		return func(c *storetest.Company, actor model.Actor) error {
			return c.Security.Block(t.Context(), actor, user(login), "")
		}
	}
	acknowledging := func(alert int64) write {
		return func(c *storetest.Company, actor model.Actor) error {
			return c.Security.Acknowledge(t.Context(), actor, alert)
		}
	}
	closing := func(login string) write {
		return func(c *storetest.Company, actor model.Actor) error {
			entry := c.Number(`SELECT journal_id FROM reactions JOIN users u ON u.id = user_id WHERE login = $1`, login)
			return c.Security.CloseReversal(t.Context(), actor, entry, "Hablado")
		}
	}
	// Two users end a session improperly, which gives two alerts and two reversals that need a person.
	twoAlerts := func(c *storetest.Company) {
		for _, login := range []string{"first", "second"} {
			c.Exec(`INSERT INTO users (login, key, name, role) VALUES ($1, upper($1), $1, 'security')`, login)
			culprit := c.As(login)
			c.Exec(`UPDATE users SET role = 'viewer' WHERE login = $1`, login)
			c.Must(c.Security.EndSessions(t.Context(), culprit, security.Target{SessionID: c.As("other").SessionID}))
			c.Run(c.Security.Judge)
			c.Run(c.Security.React)
		}
	}
	const blocked = `SELECT login, blocked_at IS NULL FROM users`
	return map[string]trial{
		"security.block": {write: blocking("vendor"), later: blocking("other"), state: blocked},
		"security.unblock": {
			before: func(c *storetest.Company) { c.Must(blocking("other")(c, model.System)) },
			write: func(c *storetest.Company, actor model.Actor) error {
				return c.Security.Unblock(t.Context(), actor, user("other"))
			},
			later: blocking("vendor"), state: blocked,
		},
		"security.acknowledge":    {before: twoAlerts, write: acknowledging(1), later: acknowledging(2), state: `SELECT id, acknowledged_by FROM alerts`},
		"security.close_reversal": {before: twoAlerts, write: closing("first"), later: closing("second"), state: `SELECT user_id, closed_by, note FROM reactions`},
	}
}
