package security

import (
	"context"

	"surtido/store/accounts"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Sessions may since have been trusted because of it, and their goods have left.
var approveDevice = declareFenced("security.approve_device", applyApproval, gate.NeedsPerson())

// isApprovable picks the sessions s in the field that proved a key that isn't their user's.
const isApprovable = `(s.device <> '' AND s.role IN ('vendor', 'shopkeeper')
	AND (SELECT true FROM devices d WHERE d.user_id = s.user_id AND d.fingerprint = s.device AND d.ended_at IS NULL) IS NULL)`

// ApproveDevice enrols the key that opened a session, or an alert's sessions. Their held orders still need a verdict.
func (s *Security) ApproveDevice(ctx context.Context, actor model.Actor, target Target) error {
	return s.do(ctx, approveDevice, actor, target, action{})
}

func applyApproval(ctx context.Context, tx *db.Tx, write *actionWrite) error {
	sessions, err := write.In.sessionIDs(ctx, tx, isApprovable+` ORDER BY id DESC LIMIT 1`)
	if err != nil {
		return err
	}
	if len(sessions) == 0 {
		return model.Conflict("device.none_to_approve")
	}
	write.Out.SessionID = sessions[0]
	if err := accounts.ApproveDevice(ctx, tx, sessions[0]); err != nil {
		return err
	}
	// The phone that it replaces may be lost, and its orders would still be trusted.
	replaced, err := db.Values[int64](ctx, tx, `
		SELECT id FROM open_sessions WHERE user_id = $1 AND role = 'vendor' AND device <> (SELECT device FROM sessions WHERE id = $2)`,
		write.In.userID, sessions[0])
	accounts.EndSessions(tx, replaced...)
	return err
}
