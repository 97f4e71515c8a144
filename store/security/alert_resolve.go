package security

import (
	"context"
	"log/slog"

	"surtido/store/accounts"
	"surtido/store/chain"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Resolution is a verdict on an alert.
type Resolution struct {
	Verdict model.Verdict
	Note    string
	// Seen is the alert's Occurrences as the person saw them: nobody trusts a session unawares.
	Seen int
}

// Goods may have left, or orders been cancelled, on the strength of a verdict.
var resolve = declareFenced("security.resolve", applyResolution, gate.NeedsPerson())

// Resolve closes an alert. "Legitimate" trusts the sessions of an unknown device, which releases their orders.
// "Intruder" ends the alert's sessions, retires its device and undoes what the untrusted ones did to orders.
func (s *Security) Resolve(ctx context.Context, actor model.Actor, alertID int64, r Resolution) error {
	err := s.do(ctx, resolve, actor, Target{AlertID: alertID}, action{Verdict: r.Verdict, Note: r.Note, seen: r.Seen})
	if err == nil && r.Verdict == model.VerdictLegitimate {
		if err := chain.RecheckHeld(context.WithoutCancel(ctx), s.db); err != nil {
			slog.WarnContext(ctx, "held orders will be released at their next check", "error", err)
		}
	}
	return err
}

func applyResolution(ctx context.Context, tx *db.Tx, write *actionWrite) error {
	a := write.In
	if a.Verdict != model.VerdictLegitimate && a.Verdict != model.VerdictIntruder {
		return model.Invalid("security.verdict_required")
	}
	alert, open, err := db.First[struct {
		Kind        model.AlertKind
		Occurrences int
	}](ctx, tx, `UPDATE alerts SET resolved_at = clock_timestamp(), verdict = $2 WHERE id = $1 AND resolved_at IS NULL
		RETURNING kind, occurrences`, a.AlertID, a.Verdict)
	switch {
	case err != nil:
		return err
	case !open:
		return model.Conflict("security.already_resolved")
	case a.Verdict == model.VerdictIntruder:
		return expel(ctx, tx, write)
	case alert.Occurrences != a.seen:
		return model.Conflict("security.alert_grew")
	case alert.Kind == model.AlertUnknownDevice:
		tx.Queue(`UPDATE sessions s SET trust = 'trusted' WHERE `+sessionsOf, a.AlertID, 0)
	}
	return nil
}

// expel leaves alone what a trusted session did: its owner may have used it before it was stolen.
func expel(ctx context.Context, tx *db.Tx, write *actionWrite) error {
	all, err := write.In.sessionIDs(ctx, tx, `true`)
	if err != nil {
		return err
	}
	// A shopkeeper's new device is enrolled as it signs in, and would otherwise come back unnoticed.
	fromSameDevice, err := db.Values[int64](ctx, tx, `
		WITH retired AS (
			UPDATE devices SET ended_at = clock_timestamp() WHERE user_id = $1 AND ended_at IS NULL AND fingerprint IN (
				SELECT device FROM alert_occurrences WHERE alert_id = $2 AND kind = ANY ($3))
			RETURNING fingerprint)
		SELECT id FROM open_sessions WHERE user_id = $1 AND device IN (SELECT fingerprint FROM retired)`,
		write.In.userID, write.In.AlertID, []model.AlertKind{model.AlertUnknownDevice, model.AlertNewDevice})
	if err != nil {
		return err
	}
	accounts.EndSessions(tx, append(all, fromSameDevice...)...)
	untrusted, err := write.In.sessionIDs(ctx, tx, `trust <> 'trusted'`)
	if err != nil {
		return err
	}
	return orderUndoing(ctx, tx, write, untrusted, model.WriteOrders)
}
