package accounts

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

type credentials struct {
	UserID int64  // zero: no such login
	Hash   string // empty: no password opens this account
	Active bool
	// KnownBrowser: the client has signed in with the user's current password.
	KnownBrowser bool
}

// SignIn opens a session, whatever the device: the verifier judges that afterwards. An unknown login,
// a wrong password and a user who is shut out get the same refusal, after the same work.
func (a *Accounts) SignIn(ctx context.Context, login, password string, client Client) (session Session, err error) {
	key := model.CodeKey(model.Clip(login, 4*model.MaxCodeLength))
	known, err := readCredentials(ctx, a.db, key, client)
	if err != nil {
		return Session{}, err
	}
	attempt := attempt{bucketsFor(key, client, known.KnownBrowser), client, []int64{known.UserID}}
	if err := attempt.buckets.check(ctx, a.db); err != nil {
		return Session{}, err
	}
	right, err := a.hasher.matches(ctx, password, known.Hash)
	if err != nil {
		return Session{}, err
	}
	err = attempt.settle(ctx, a.db, func(tx *db.Tx) error {
		proved, err := client.Proof.spend(ctx, tx)
		if err != nil {
			return err
		}
		current, err := readCredentials(ctx, tx, key, client)
		if err != nil {
			return err
		}
		if reason := current.whyNot(right && current.Hash == known.Hash); reason != "" {
			return &failure{model.Unauthenticated("accounts.wrong_password"), current.UserID, reason}
		}
		// The user's own browser sent the form twice, which is no cause for alarm.
		if proved.stale && current.KnownBrowser {
			return errStaleProof()
		}
		user, err := findUser(ctx, tx, model.System, key)
		if err != nil {
			return err
		}
		session, err = opening{
			user: user, client: client, device: proved.fingerprint(), proofFailed: proved.failed(),
			verify: !user.Role.IsStaff(), secondFactor: user.Role.NeedsSecondFactor(),
		}.open(ctx, tx)
		return err
	})
	return session, err
}

func (c credentials) whyNot(rightPassword bool) (reason string) {
	switch {
	case c.UserID == 0:
		return unknownLogin
	case !rightPassword:
		return wrongPassword
	case !c.Active:
		return inactiveUser
	}
	return ""
}

func readCredentials(ctx context.Context, q db.Querier, key string, client Client) (credentials, error) {
	known, _, err := db.First[credentials](ctx, q, `
		SELECT id, coalesce(password_hash, ''), NOT disabled AND blocked_at IS NULL,
			EXISTS (SELECT FROM sessions s WHERE s.browser_hash = $2 AND s.user_id = u.id AND s.opened_at > u.password_at)
		FROM users u WHERE key = $1`, key, hashSecret(client.Mark))
	return known, err
}

// SignInToDemo signs in as the sample company's user for a role, and enrols the browser. Anywhere but in a demo it refuses.
func (a *Accounts) SignInToDemo(ctx context.Context, role model.Role, client Client) (Session, error) {
	if !a.demo {
		return Session{}, model.NotFound("error.not_found")
	}
	return a.OpenSession(ctx, model.System, string(role), client)
}
