package accounts

import (
	"context"

	"surtido/store/internal/db"
)

// Departed names the sellers who last used a browser and may no longer. A session that only ran out is in neither list.
type Departed struct {
	// Ended signed out or were signed out, and may come back.
	Ended []int64
	// Revoked are disabled or blocked, no longer sell, or have lost this device.
	Revoked []int64
}

// Departed goes by the browser's mark, which outlasts its sessions.
func (a *Accounts) Departed(ctx context.Context, client Client) (Departed, error) {
	type seller struct {
		ID             int64
		Ended, Revoked bool
	}
	sellers, err := db.All[seller](ctx, a.db, `
		SELECT u.id, s.ended_at IS NOT NULL,
			u.disabled OR u.blocked_at IS NOT NULL OR NOT EXISTS (SELECT FROM open_sessions WHERE id = s.id) AND (
				u.role NOT IN ('vendor', 'shopkeeper')
				OR (SELECT bool_and(d.ended_at IS NOT NULL) FROM devices d WHERE (d.user_id, d.fingerprint) = (u.id, s.device)) IS TRUE)
		FROM (
			SELECT DISTINCT ON (user_id) id, user_id, device, ended_at FROM sessions
			WHERE browser_hash = $1 AND role IN ('vendor', 'shopkeeper') ORDER BY user_id, id DESC) s
		JOIN users u ON u.id = s.user_id`, hashSecret(client.Mark))
	departed := Departed{Ended: []int64{}, Revoked: []int64{}}
	for _, each := range sellers {
		if each.Revoked {
			departed.Revoked = append(departed.Revoked, each.ID)
		} else if each.Ended {
			departed.Ended = append(departed.Ended, each.ID)
		}
	}
	return departed, err
}
