package accounts

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Token is an API token that hasn't been ended. Its secret isn't kept.
type Token struct {
	ID        int64
	Label     string
	CreatedAt time.Time
}

type tokenRevocation struct {
	UserID, TokenID int64
}

// An ended session never comes back, so a person must make a new token and hand it over.
var revokeToken = gate.Declare("tokens.revoke", model.ManageUsers, gate.Each(applyRevocation), gate.NeedsPerson()).
	Excluding(func(in tokenRevocation) []int64 { return []int64{in.UserID} })

// Tokens lists a user's API tokens, newest first.
func (a *Accounts) Tokens(ctx context.Context, actor model.Actor, userID int64) ([]Token, error) {
	if _, err := a.Profile(ctx, actor, userID); err != nil {
		return nil, err
	}
	return db.All[Token](ctx, a.db, `
		SELECT id, label, opened_at FROM sessions WHERE user_id = $1 AND token_hash IS NOT NULL AND ended_at IS NULL ORDER BY id DESC`, userID)
}

// RevokeToken ends one of a user's API tokens, once its writes in flight have finished. Repeating it changes nothing.
func (a *Accounts) RevokeToken(ctx context.Context, actor model.Actor, userID, tokenID int64) error {
	// Nobody may hold up a user whom they can't see.
	if _, err := a.Profile(ctx, actor, userID); err != nil {
		return err
	}
	_, err := revokeToken.Do(ctx, a.db, actor, "", tokenRevocation{userID, tokenID})
	return err
}

func applyRevocation(ctx context.Context, tx *db.Tx, write *gate.Write[tokenRevocation, tokenCreated]) error {
	token, found, err := db.First[struct {
		Login, Country, Label string
		Ended                 bool
	}](ctx, tx, `
		SELECT u.login, coalesce(u.country, ''), s.label, s.ended_at IS NOT NULL FROM sessions s JOIN users u ON u.id = s.user_id
		WHERE s.id = $1 AND u.id = $2 AND s.token_hash IS NOT NULL`, write.In.TokenID, write.In.UserID)
	if err != nil {
		return err
	}
	if !found || !write.Actor.WorksIn(token.Country) {
		return model.NotFound("error.not_found")
	}
	write.Out, write.Subject = tokenCreated{write.In.TokenID, token.Login, token.Label}, User{Login: token.Login}.subject()
	write.Unchanged = token.Ended
	endSessions(tx, `id = $1`, write.In.TokenID)
	return nil
}
