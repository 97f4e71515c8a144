package accounts

import (
	"context"
	"time"

	"surtido/store/internal/db"
)

// Cookies keeps what each session cookie stands for. It is an scs.CtxStore, whose tokens arrive hashed.
type Cookies struct{ db *db.DB }

// Cookies returns the store of session cookies.
func (a *Accounts) Cookies() Cookies { return Cookies{a.db} }

// FindCtx returns the data of a cookie that hasn't expired.
func (c Cookies) FindCtx(ctx context.Context, token string) (data []byte, found bool, err error) {
	return db.Value[[]byte](ctx, c.db, `SELECT data FROM session_cookies WHERE token_hash = $1 AND expires_at > now()`, token)
}

// CommitCtx stores a cookie's data, and clears away a few that have expired.
func (c Cookies) CommitCtx(ctx context.Context, token string, data []byte, expiry time.Time) error {
	return c.db.Transact(ctx, func(tx *db.Tx) error {
		tx.Queue(`
			INSERT INTO session_cookies (token_hash, data, expires_at) VALUES ($1, $2, $3)
			ON CONFLICT (token_hash) DO UPDATE SET data = excluded.data, expires_at = excluded.expires_at`, token, data, expiry)
		tx.Queue(`
			DELETE FROM session_cookies WHERE token_hash = ANY (ARRAY(
				SELECT token_hash FROM session_cookies WHERE expires_at < now() ORDER BY expires_at LIMIT 10 FOR UPDATE SKIP LOCKED))`)
		return nil
	})
}

// DeleteCtx forgets a cookie.
func (c Cookies) DeleteCtx(ctx context.Context, token string) error {
	_, err := db.Exec(ctx, c.db, `DELETE FROM session_cookies WHERE token_hash = $1`, token)
	return err
}

// Find is FindCtx with no context.
func (c Cookies) Find(token string) ([]byte, bool, error) {
	return c.FindCtx(context.Background(), token)
}

// Commit is CommitCtx with no context.
func (c Cookies) Commit(token string, data []byte, expiry time.Time) error {
	return c.CommitCtx(context.Background(), token, data, expiry)
}

// Delete is DeleteCtx with no context.
func (c Cookies) Delete(token string) error { return c.DeleteCtx(context.Background(), token) }
