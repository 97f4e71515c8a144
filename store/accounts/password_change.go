package accounts

import (
	"context"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

var changePassword = declareFenced(gate.Declare("account.change_password", model.OwnAccount, gate.Each(applyPassword), gate.UndoWith(undoPassword)))

// ChangePassword replaces the actor's own password, and ends all of their sessions and tokens.
func (a *Accounts) ChangePassword(ctx context.Context, actor model.Actor, current, password string, client Client) error {
	if err := a.confirmPassword(ctx, actor, current, client); err != nil {
		return err
	}
	hash, err := a.hashNewPassword(ctx, actor.Login, password)
	if err == nil {
		_, err = doFenced(ctx, a, changePassword, catalog.Batch{Actor: actor}, passwordChange{actor.Login, hash})
	}
	return err
}

// confirmPassword checks that whoever holds a session knows its user's password, and may act on their account.
func (a *Accounts) confirmPassword(ctx context.Context, actor model.Actor, password string, client Client) error {
	if err := requireTrusted(ctx, a.db, actor); err != nil {
		return err
	}
	known, err := readCredentials(ctx, a.db, model.CodeKey(actor.Login), client)
	if err != nil {
		return err
	}
	attempt := attempt{buckets: buckets{onePlace.bucket("confirm", actor.Login)}, client: client}
	if err := attempt.buckets.check(ctx, a.db); err != nil {
		return err
	}
	right, err := a.hasher.matches(ctx, password, known.Hash)
	if err != nil {
		return err
	}
	return attempt.settle(ctx, a.db, func(*db.Tx) error {
		if !right {
			return &failure{model.Invalid("accounts.wrong_current_password"), actor.ID, wrongPassword}
		}
		return nil
	})
}

// requireTrusted refuses a session from a device that isn't known to be its user's. It must not take over
// an account: that would get round the hold on a vendor's orders, or silence the notice to a shopkeeper.
func requireTrusted(ctx context.Context, q db.Querier, actor model.Actor) error {
	if actor.IsSystem() {
		return nil
	}
	trusted, _, err := db.Value[bool](ctx, q, `
		SELECT trust = 'trusted' AND NOT EXISTS (
			SELECT FROM devices d WHERE d.user_id = s.user_id AND d.fingerprint = s.device AND d.ended_at IS NULL AND d.confirmed_at IS NULL)
		FROM sessions s WHERE id = $1`, actor.SessionID)
	if err == nil && !trusted {
		return model.Forbidden("device.not_enrolled")
	}
	return err
}
