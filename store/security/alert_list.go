package security

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Alert is a group of occurrences, with the device and address of the latest.
type Alert struct {
	ID int64
	User
	Kind             model.AlertKind
	Severity         model.Severity
	Occurrences      int
	RaisedAt, LastAt time.Time
	AcknowledgedBy   string        // a name; empty: nobody has
	Verdict          model.Verdict // empty: unresolved
	Device, Address  string
	Detail           string // a message key, or empty
	Pending          int    // reversals of its writes that have failed so far
	Unreversed       int    // its writes that were closed by hand
}

func (a Alert) key() int64 { return a.ID }

const selectAlerts = `
	SELECT a.id, ` + userColumns + `, a.kind, a.severity, a.occurrences, a.raised_at, a.last_at,
		coalesce((SELECT name FROM users WHERE id = a.acknowledged_by), ''), coalesce(a.verdict, ''),
		o.device, coalesce(host(o.address), ''), o.detail, r.pending, r.closed
	FROM alerts a JOIN users u ON u.id = a.user_id,
	LATERAL (SELECT * FROM alert_occurrences WHERE alert_id = a.id ORDER BY id DESC LIMIT 1) o,
	LATERAL (SELECT count(*) FILTER (WHERE ` + isPending + `) AS pending, count(closed_at) AS closed
		FROM alert_occurrences JOIN reactions USING (journal_id) WHERE alert_id = a.id) r`

// Alerts lists the alerts that the actor may see.
func (s *Security) Alerts(ctx context.Context, actor model.Actor, filter Filter) (Page[Alert], error) {
	where, err := filter.where(actor, "a.id", "a.user_id")
	if err != nil {
		return Page[Alert]{}, err
	}
	if !filter.Past {
		where.And("a.resolved_at IS NULL")
	}
	if filter.Kind != "" {
		where.And("a.kind = ?", model.Storable(string(filter.Kind)))
	}
	return readPage[Alert](ctx, s.db, selectAlerts, where, pageSize)
}

// Overview is what every page of the console shows.
type Overview struct {
	Open, Unacknowledged int
	Pending              int // reversals
	// LatestAt is when an unresolved alert last occurred, in Unix microseconds.
	LatestAt int64
}

// Overview counts what needs the actor.
func (s *Security) Overview(ctx context.Context, actor model.Actor) (Overview, error) {
	where, err := scope(actor)
	if err != nil {
		return Overview{}, err
	}
	return only(db.All[Overview](ctx, s.db, `
		SELECT count(*), count(*) FILTER (WHERE acknowledged_by IS NULL),
			(SELECT count(*) FROM reactions JOIN users u ON u.id = user_id WHERE `+isPending+` AND `+where.SQL()+`),
			coalesce(extract(epoch FROM max(last_at)) * 1e6, 0)::bigint
		FROM alerts JOIN users u ON u.id = user_id WHERE resolved_at IS NULL AND `+where.SQL(), where.Args...))
}
