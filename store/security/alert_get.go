package security

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Case is all that security needs to decide on an alert, or on one session.
type Case struct {
	Alert    *Alert // nil for a session by itself
	User     User
	Sessions Page[Session] // the latest
	Held     int           // orders that wait for the verdict
	Writes   Page[Entry]
	History  []Step // newest first
}

// Step is something that a person did about an alert.
type Step struct {
	At        time.Time
	By        string
	Operation string
	Verdict   model.Verdict
	Note      string
	Improper  bool
}

// Case reads an alert or a session, with one page of what was written.
func (s *Security) Case(ctx context.Context, actor model.Actor, target Target, before int64) (c Case, err error) {
	if c.User, err = s.userOf(ctx, actor, target); err != nil {
		return Case{}, err
	}
	err = s.db.Snapshot(ctx, func(tx *db.Tx) error {
		sessions := db.Where{Args: []any{target.AlertID, target.SessionID}}
		sessions.And(sessionsOf)
		if c.Sessions, err = readPage[Session](ctx, tx, allSessions, sessions, pageSize); err != nil {
			return err
		}
		if c.Held, _, err = db.Value[int](ctx, tx, `
			SELECT count(*) FROM order_states t JOIN orders o ON o.id = t.order_id JOIN sessions s ON s.id = o.session_id
			WHERE t.status IN ('preparing', 'in_review') AND s.trust = 'flagged' AND `+sessionsOf, sessions.Args...); err != nil {
			return err
		}
		if c.Writes, err = readWrites(ctx, tx, c.User, target, before); err != nil || target.AlertID == 0 {
			return err
		}
		alert, err := readOne[Alert](ctx, tx, actor, selectAlerts, "a.id", target.AlertID)
		if err != nil {
			return err
		}
		c.Alert = &alert
		c.History, err = db.All[Step](ctx, tx, `
			SELECT j.at, coalesce(u.name, ''), operation, coalesce(result->>'verdict', ''), coalesce(result->>'note', ''),
				EXISTS (SELECT FROM reactions WHERE journal_id = j.id)
			FROM journal j LEFT JOIN users u ON u.id = actor_id
			WHERE `+subjectName+` = upper(split_part($1, ':', -1)) AND operation LIKE 'security.%' AND result->'alert_id' = to_jsonb($2::bigint)
			ORDER BY j.id DESC LIMIT $3`, c.User.Login, alert.ID, 4*pageSize)
		return err
	})
	return c, err
}

func readWrites(ctx context.Context, tx *db.Tx, user User, target Target, before int64) (Page[Entry], error) {
	where := db.Where{Args: []any{target.AlertID, target.SessionID}}
	where.And(`j.actor_id = ? AND j.session_id IN (SELECT id FROM sessions s WHERE `+sessionsOf+`)`, user.ID)
	where.And(idsFrom(`(SELECT min(opened_at) FROM sessions s WHERE ` + sessionsOf + `)`))
	where.And(idsUntil(`(SELECT max(coalesce(ended_at, expires_at, now())) FROM sessions s WHERE ` + sessionsOf + `)`))
	if before > 0 {
		where.And("j.id < ?", before)
	}
	return readPage[Entry](ctx, tx, selectEntries(true), where, pageSize/2)
}
