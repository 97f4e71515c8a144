package security

import (
	"context"
	"time"

	"surtido/store/accounts"
	"surtido/store/model"
)

// Session is a browser's sign-in or an API token.
type Session struct {
	ID int64
	User
	Token, Live bool
	Approvable  bool // it proved a key that isn't yet its user's
	Trust       string
	Label       string // a token's purpose, or a browser's User-Agent
	Device      string
	Address     string
	OpenedAt    time.Time
}

func (s Session) key() int64 { return s.ID }

const (
	// As EXISTS, it would be answered by reading every session there has ever been.
	isLive         = `(SELECT true FROM open_sessions l WHERE l.id = s.id) IS NOT NULL`
	selectSessions = `
		SELECT s.id, ` + userColumns + `, s.token_hash IS NOT NULL, ` + isLive + `, ` + isApprovable + `,
			s.trust, s.label, s.device, coalesce(host(s.address), ''), s.opened_at
		FROM users u JOIN `
	allSessions = selectSessions + `sessions s ON s.user_id = u.id`
)

// Sessions lists the sessions and tokens that the actor may see.
func (s *Security) Sessions(ctx context.Context, actor model.Actor, filter Filter) (Page[Session], error) {
	where, err := filter.where(actor, "s.id", "s.user_id")
	if err != nil {
		return Page[Session]{}, err
	}
	if filter.Past {
		return readPage[Session](ctx, s.db, allSessions, where, pageSize)
	}
	// Only tokens outlive a sign-in's life, so the last page needn't walk years of ended sessions.
	where.And(isLive)
	return readPage[Session](ctx, s.db, selectSessions+`(
		SELECT * FROM sessions WHERE token_hash IS NULL AND id > coalesce((
			SELECT id FROM sessions WHERE opened_at < now() - `+where.Arg(accounts.FieldSessionLife+time.Hour)+`::interval ORDER BY opened_at DESC LIMIT 1), 0)
		UNION ALL SELECT * FROM sessions WHERE token_hash IS NOT NULL) s ON s.user_id = u.id`, where, pageSize)
}

// BlockedUser is a user who can't sign in until security says so.
type BlockedUser struct {
	User
	Since time.Time
}

func (b BlockedUser) key() int64 { return b.ID }

// BlockedUsers lists those that the actor may see.
func (s *Security) BlockedUsers(ctx context.Context, actor model.Actor, filter Filter) (Page[BlockedUser], error) {
	where, err := filter.where(actor, "u.id", "u.id")
	if err != nil {
		return Page[BlockedUser]{}, err
	}
	where.And("u.blocked_at IS NOT NULL")
	return readPage[BlockedUser](ctx, s.db, `SELECT `+userColumns+`, u.blocked_at FROM users u`, where, pageSize)
}
