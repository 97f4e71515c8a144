package accounts

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// enrolment is a device that is known to be its user's.
type enrolment struct {
	fingerprint string
	label       string
	origin      string
	codeBy      int64
}

// enrol makes a device a vendor's only one, or one more of a shopkeeper's. Staff have none.
func enrol(tx *db.Tx, user User, device enrolment) {
	if device.fingerprint == "" || user.Role.IsStaff() {
		return
	}
	tx.Queue(`SELECT FROM users WHERE id = $1 FOR NO KEY UPDATE`, user.ID) // Changes to a user's devices take turns.
	if user.Role == model.RoleVendor {
		endDevices(tx, `user_id = $1 AND fingerprint <> $2`, user.ID, device.fingerprint)
	}
	tx.Queue(`
		INSERT INTO devices (user_id, fingerprint, label, origin, code_by, confirmed_at)
		VALUES ($1, $2, $3, $4, nullif($5::bigint, 0), clock_timestamp())
		ON CONFLICT (user_id, fingerprint) WHERE ended_at IS NULL DO UPDATE SET confirmed_at = coalesce(devices.confirmed_at, excluded.confirmed_at)`,
		user.ID, device.fingerprint, device.label, device.origin, device.codeBy)
}

func endDevices(tx *db.Tx, condition string, args ...any) {
	tx.Queue(`UPDATE devices SET ended_at = clock_timestamp() WHERE ended_at IS NULL AND `+condition, args...)
}

// ApproveDevice enrols the key that opened a session: a vendor's earlier device is no longer theirs.
// It is a step of security's own write, and leaves the session's trust to that.
func ApproveDevice(ctx context.Context, tx *db.Tx, sessionID int64) error {
	session, _, err := db.First[struct {
		UserID        int64
		Role          model.Role
		Device, Label string
	}](ctx, tx, `SELECT user_id, role, device, label FROM sessions WHERE id = $1`, sessionID)
	if err != nil {
		return err
	}
	if session.Device == "" || session.Role.IsStaff() {
		return model.Conflict("device.none_to_approve")
	}
	enrol(tx, User{ID: session.UserID, Role: session.Role}, enrolment{fingerprint: session.Device, label: session.Label, origin: "approval"})
	return nil
}
