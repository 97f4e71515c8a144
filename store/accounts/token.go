package accounts

import (
	"context"
	"crypto/rand"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// tokenPrefix lets people and secret scanners recognise a token.
const tokenPrefix = "surtido_"

type tokenRequest struct {
	Login string
	Label string
	hash  []byte
}

type tokenCreated struct {
	SessionID int64  `json:"session_id"`
	Login     string `json:"login"`
	Label     string `json:"label,omitempty"`
}

var createToken = declareFenced(gate.Declare("tokens.create", model.ManageUsers, gate.Each(applyToken), gate.UndoWith(undoToken)))

// CreateToken makes an API token with the user's permissions. Only its hash is kept. It ends when their sessions do.
func (a *Accounts) CreateToken(ctx context.Context, actor model.Actor, login, label string) (string, error) {
	token := tokenPrefix + rand.Text() + rand.Text()
	if _, err := doFenced(ctx, a, createToken, catalog.Batch{Actor: actor}, tokenRequest{login, label, hashSecret(token)}); err != nil {
		return "", err
	}
	return token, nil
}

func applyToken(ctx context.Context, tx *db.Tx, write *gate.Write[fenced[tokenRequest], tokenCreated]) error {
	request := write.In.Request
	if err := model.CheckText(request.Label, model.MaxNameLength); err != nil {
		return err
	}
	user, err := findActiveUser(ctx, tx, write.Actor, request.Login)
	switch {
	case err != nil:
		return err
	case !user.Role.IsStaff():
		// A token would get round the check of their device.
		return model.Invalid("accounts.token_not_for_field")
	}
	if err := write.In.held.require(user.ID); err != nil {
		return err
	}
	id, _, err := db.Value[int64](ctx, tx, `
		INSERT INTO sessions (user_id, role, country, token_hash, label) VALUES ($1, $2, nullif($3, ''), $4, $5) RETURNING id`,
		user.ID, user.Role, user.Country, request.hash, request.Label)
	write.Out, write.Subject = tokenCreated{id, user.Login, request.Label}, user.subject()
	return err
}

func undoToken(ctx context.Context, tx *db.Tx, write gate.Undoing[any, tokenCreated]) error {
	if _, err := fenceLogins(ctx, tx, model.CodeKey(write.Out.Login)); err != nil {
		return err
	}
	endSessions(tx, `id = $1`, write.Out.SessionID)
	return nil
}
