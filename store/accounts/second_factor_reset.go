package accounts

import (
	"context"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// The secret was never journalled, so neither can be undone.
var (
	resetSecondFactor   = declareFenced(gate.Declare("users.reset_second_factor", model.ManageUsers, gate.Each(applyFactorReset), gate.NeedsPerson()))
	replaceSecondFactor = declareFenced(gate.Declare("account.replace_second_factor", model.OwnAccount, gate.Each(applyFactorReset), gate.NeedsPerson()))
)

// ResetSecondFactor forgets a user's authenticator and recovery codes, and ends their sessions in browsers.
// They set up another when they next sign in.
func (a *Accounts) ResetSecondFactor(ctx context.Context, actor model.Actor, login string) error {
	_, err := doFenced(ctx, a, resetSecondFactor, catalog.Batch{Actor: actor}, login)
	return err
}

// ReplaceSecondFactor is ResetSecondFactor for the actor's own, given their password.
func (a *Accounts) ReplaceSecondFactor(ctx context.Context, actor model.Actor, password string, client Client) error {
	if err := a.confirmPassword(ctx, actor, password, client); err != nil {
		return err
	}
	_, err := doFenced(ctx, a, replaceSecondFactor, catalog.Batch{Actor: actor}, actor.Login)
	return err
}

func applyFactorReset(ctx context.Context, tx *db.Tx, write *gate.Write[fenced[string], string]) error {
	user, err := findUser(ctx, tx, write.Actor, write.In.Request)
	if err != nil {
		return err
	}
	if err := write.In.held.require(user.ID); err != nil {
		return err
	}
	tx.Queue(`DELETE FROM second_factors WHERE user_id = $1`, user.ID)
	tx.Queue(`DELETE FROM sign_in_buckets WHERE key = $1`, factorBucket(user.Login).key)
	endSessions(tx, `user_id = $1 AND token_hash IS NULL`, user.ID)
	write.Out, write.Subject = user.Login, user.subject()
	return nil
}
