package accounts

import (
	"context"

	"surtido/store/chain"
	"surtido/store/internal/alerts"
	"surtido/store/internal/db"
	"surtido/store/model"
)

// Verifier judges the device of each vendor's and shopkeeper's session. It does so after the
// session opens, so that a false alarm can't stop anyone in a shop.
type Verifier struct{ db *db.DB }

// NewVerifier makes a Verifier.
func NewVerifier(d *db.DB) *Verifier { return &Verifier{db: d} }

type unverified struct {
	ID, UserID    int64
	Role          model.Role
	Device, Label string
	ProofFailed   bool
	Known         bool // the device is the user's, or was when the session opened
	HadDevices    bool
}

// Verify judges the sessions that await it, and reports whether more may be waiting.
func (v *Verifier) Verify(ctx context.Context) (more bool, err error) {
	return chain.Clear(ctx, v.db, model.WorkVerify, verify)
}

func verify(ctx context.Context, tx *db.Tx, ids []int64) error {
	// Of two devices that sign in together, only one can be a shopkeeper's first.
	tx.Queue(`
		SELECT FROM users WHERE id = ANY (ARRAY(SELECT user_id FROM sessions WHERE id = ANY ($1) AND role = 'shopkeeper'))
		ORDER BY id FOR NO KEY UPDATE`, ids)
	sessions, err := db.All[unverified](ctx, tx, `
		SELECT id, user_id, role, device, label, proof_failed,
			device <> '' AND EXISTS (
				SELECT FROM devices d WHERE d.user_id = s.user_id AND d.fingerprint = s.device AND coalesce(d.ended_at > s.opened_at, true)),
			EXISTS (SELECT FROM devices d WHERE d.user_id = s.user_id)
		FROM sessions s WHERE id = ANY ($1) AND trust = 'unverified' ORDER BY id`, ids)
	if err != nil {
		return err
	}
	var flagged []int64
	var raised []alerts.Alert
	enrolled := map[int64]map[string]bool{} // by this set, for each shopkeeper
	for _, s := range sessions {
		first := !s.HadDevices && enrolled[s.UserID] == nil
		switch {
		case s.Known, s.Device != "" && enrolled[s.UserID][s.Device]:
		case s.Role == model.RoleVendor:
			flagged, raised = append(flagged, s.ID), append(raised, s.alert(model.AlertUnknownDevice))
		case first && s.Device == "": // There is nothing to remember, and no other device to tell.
		default:
			if enrolled[s.UserID] == nil {
				enrolled[s.UserID] = map[string]bool{}
			}
			enrolled[s.UserID][s.Device] = true
			tx.Queue(`
				INSERT INTO devices (user_id, fingerprint, label, origin, confirmed_at)
				VALUES ($1, $2, $3, 'sign_in', CASE WHEN $4 THEN clock_timestamp() END) ON CONFLICT DO NOTHING`, s.UserID, s.Device, s.Label, first)
			if !first {
				raised = append(raised, s.alert(model.AlertNewDevice))
			}
		}
	}
	tx.Queue(`
		UPDATE sessions SET trust = CASE WHEN id = ANY ($2) THEN 'flagged' ELSE 'trusted' END
		WHERE id = ANY ($1) AND trust = 'unverified'`, ids, flagged)
	tx.Publish(model.TopicSignIns)
	return alerts.Raise(ctx, tx, raised...)
}

func (s unverified) alert(kind model.AlertKind) alerts.Alert {
	alert := alerts.Alert{Kind: kind, SessionID: s.ID, Device: s.Device}
	if s.ProofFailed {
		alert.Detail = "device.false_proof"
	}
	return alert
}
