// Package alerts stores what security must be told, and has it sent.
package alerts

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/notices"
	"surtido/store/model"
)

// Alert is one occurrence. Its user, address and time of sign-in are its session's.
type Alert struct {
	Kind      model.AlertKind `json:"kind"`
	SessionID int64           `json:"session_id"`
	Device    string          `json:"device"`            // a fingerprint; empty when nothing was proved
	Address   string          `json:"address,omitempty"` // when it isn't the one that the session was opened from
	Detail    string          `json:"detail"`            // a message key, or empty

	// These describe an improper write.
	JournalID int64  `json:"journal_id"`
	Operation string `json:"operation"`
	Reversal  string `json:"reversal"`
}

// notice is the data of a security webhook.
type notice struct {
	Kind      model.AlertKind `json:"-"`
	AlertID   int64           `json:"alert_id,string"`
	Severity  model.Severity  `json:"severity"`
	User      string          `json:"user"`
	SessionID int64           `json:"session_id,string"`
	Device    string          `json:"device"`
	Address   string          `json:"address"`
	OpenedAt  time.Time       `json:"opened_at"`
	JournalID int64           `json:"journal_id,string,omitempty"`
	Operation string          `json:"operation,omitempty"`
	Reversal  string          `json:"reversal,omitempty"`
}

// Raise stores alerts, once for each kind, session and write, and tells the console and the receiver
// after the commit. A repeat from the same user and place joins the unresolved alert of the first,
// and only the first is mailed.
func Raise(ctx context.Context, tx *db.Tx, alerts ...Alert) error {
	if len(alerts) == 0 {
		return nil
	}
	raised, err := db.All[notice](ctx, tx, `
		WITH fresh AS (
			SELECT DISTINCT ON (a.session_id, a.kind, a.journal_id) a.*, s.user_id, s.opened_at, coalesce(a.address, s.address) AS seen_at,
				CASE WHEN a.journal_id <> 0 THEN '' ELSE coalesce(nullif(a.device, ''), host(coalesce(a.address, s.address)), '') END AS place
			FROM ROWS FROM (unnest($2::text[]), jsonb_to_recordset($1) AS (
				kind text, session_id bigint, device text, address inet, detail text, journal_id bigint, operation text, reversal text)) a (severity)
			JOIN sessions s ON s.id = a.session_id
			WHERE NOT EXISTS (SELECT FROM alert_occurrences o WHERE (o.session_id, o.kind, o.journal_id) = (a.session_id, a.kind, a.journal_id))),
		grouped AS (
			INSERT INTO alerts (user_id, kind, place, severity, occurrences)
			SELECT user_id, kind, place, severity, count(*) FROM fresh GROUP BY 1, 2, 3, 4 ORDER BY 1, 2, 3
			ON CONFLICT (user_id, kind, place) WHERE resolved_at IS NULL
			DO UPDATE SET occurrences = alerts.occurrences + excluded.occurrences, last_at = excluded.last_at
			RETURNING id, user_id, kind, place, xmax = 0 AS is_new),
		mailed AS (INSERT INTO outbox (work, subject_id) SELECT $3, id FROM grouped WHERE is_new),
		stored AS (
			INSERT INTO alert_occurrences (alert_id, kind, session_id, journal_id, device, address, detail)
			SELECT id, kind, session_id, journal_id, device, seen_at, detail FROM fresh JOIN grouped USING (user_id, kind, place))
		SELECT kind, id, severity, (SELECT login FROM users WHERE id = user_id), session_id, device, coalesce(host(seen_at), ''), opened_at,
			journal_id, operation, reversal
		FROM fresh JOIN grouped USING (user_id, kind, place) ORDER BY session_id, journal_id`,
		alerts, db.Column(alerts, func(a Alert) string { return string(a.Kind.Severity()) }), model.WorkAlertMail)
	if err != nil || len(raised) == 0 {
		return err
	}
	byKind := map[model.AlertKind][]notice{}
	for _, n := range raised {
		n.OpenedAt = n.OpenedAt.UTC()
		byKind[n.Kind] = append(byKind[n.Kind], n)
	}
	for kind, all := range byKind {
		notices.Send(tx, "security."+string(kind), all...)
	}
	// The relay rings for the mail in a moment, when it no longer competes with the webhook and the console.
	tx.Publish(model.TopicAlerts)
	return nil
}
