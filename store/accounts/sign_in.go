package accounts

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

type credentials struct {
	UserID int64
	Hash   string // empty: no password opens this account
	// KnownBrowser: the client has signed in with the user's current password.
	KnownBrowser bool
}

// SignIn opens a session. An unknown login, a wrong password and a user who is shut out
// get the same refusal, after the same work.
func (a *Accounts) SignIn(ctx context.Context, login, password string, client Client) (session Session, err error) {
	key := model.CodeKey(model.Clip(login, 4*model.MaxCodeLength))
	known, err := readCredentials(ctx, a.db, key, client)
	if err != nil {
		return Session{}, err
	}
	buckets := bucketsFor(key, client, known.KnownBrowser)
	if err := buckets.check(ctx, a.db); err != nil {
		return Session{}, err
	}
	right, err := a.hasher.matches(ctx, password, known.Hash)
	if err != nil {
		return Session{}, err
	}

	// Guesses sent together all pass the check above. They take turns here, and those
	// past the limit learn nothing, right or wrong.
	err = a.db.Transact(ctx, func(tx *db.Tx) error {
		gate.Fence(tx, []int64{known.UserID}, nil)
		buckets.lock(tx)
		if err := buckets.check(ctx, tx); err != nil {
			return err
		}
		current, err := readCredentials(ctx, tx, key, client)
		if err != nil {
			return err
		}
		if right = right && current.Hash == known.Hash; !right {
			buckets.fill(tx)
			return nil
		}
		user, err := findUser(ctx, tx, model.System, key)
		if err == nil {
			session, err = openSession(ctx, tx, user, client)
		}
		return err
	})
	if err == nil && !right {
		err = model.Unauthenticated("accounts.wrong_password")
	}
	return session, err
}

func readCredentials(ctx context.Context, q db.Querier, key string, client Client) (credentials, error) {
	known, _, err := db.First[credentials](ctx, q, `
		SELECT id, coalesce(password_hash, ''),
			EXISTS (SELECT FROM sessions s WHERE s.browser_hash = $2 AND s.user_id = u.id AND s.opened_at > u.password_at)
		FROM users u WHERE key = $1 AND NOT disabled AND blocked_at IS NULL`, key, hashSecret(client.Mark))
	return known, err
}
