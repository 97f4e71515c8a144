package accounts

import (
	"context"
	"time"

	"surtido/store/internal/alerts"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Renew gives a session a new lease and its user's present permissions, for a proof of the key that opened it.
// Any other proof means that the cookie was carried off: the session ends, and security is told.
func (a *Accounts) Renew(ctx context.Context, presented Standing, client Client) (session Session, err error) {
	var ended bool
	err = a.db.Transact(ctx, func(tx *db.Tx) error {
		gate.Fence(tx, nil, []int64{presented.Holder.ID})
		standing, err := standingOf(ctx, tx, presented.Ticket)
		if err != nil {
			return err
		}
		if standing.Step != StepRenew && standing.Step != StepNone {
			return errSessionEnded()
		}
		proved, err := client.Proof.spend(ctx, tx)
		if err != nil {
			return err
		}
		user, err := findUser(ctx, tx, model.System, standing.Holder.Login)
		if err != nil {
			return err
		}
		id, keyed := standing.Ticket.SessionID, standing.device != ""
		switch {
		case keyed && proved.signer != standing.device:
			ended = true
			endSessions(tx, `id = $1`, id)
			return alerts.Raise(ctx, tx, alerts.Alert{
				Kind: model.AlertStolenCookie, SessionID: id, Device: proved.fingerprint(), Address: client.addressText(),
			})
		case keyed && proved.stale:
			return errStaleProof()
		// Such a role has checks at sign-in that this session never passed.
		case user.Role != standing.Holder.Role && (!user.Role.IsStaff() || user.Role.NeedsSecondFactor()):
			ended = true
			endSessions(tx, `id = $1`, id)
			return nil
		case keyed:
			session, err = extend(ctx, tx, user.actor(id), 1)
		default:
			session, err = extend(ctx, tx, user.actor(id), 0)
		}
		return err
	})
	if err == nil && ended {
		err = errSessionEnded()
	}
	return session, err
}

// extend starts a session's lease again, with the actor's permissions.
func extend(ctx context.Context, tx *db.Tx, actor model.Actor, renewals int) (Session, error) {
	extended, _, err := db.First[struct {
		Renewals  int
		ExpiresAt time.Time
	}](ctx, tx, `
		UPDATE sessions SET role = $2, country = nullif($3, ''), shop_id = nullif($4::bigint, 0),
			renewals = renewals + $5, renewed_at = clock_timestamp(), second_factor_due = false, offered_secret = NULL
		WHERE id = $1 RETURNING renewals, expires_at`, actor.SessionID, actor.Role, actor.Country, actor.ShopID, renewals)
	return Session{Actor: actor, Renewals: extended.Renewals, ExpiresAt: extended.ExpiresAt}, err
}

func (c Client) addressText() string {
	if !c.Address.IsValid() {
		return ""
	}
	return c.Address.String()
}
