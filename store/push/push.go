// Package push keeps shopkeepers' Web Push subscriptions, and hands their notices to whoever delivers them.
// A subscription belongs to a session and, like a cart, is no business write.
package push

import (
	"context"
	"crypto/ecdh"
	"crypto/rand"
	"encoding/base64"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Push reads and changes subscriptions.
type Push struct{ db *db.DB }

// New makes a Push.
func New(d *db.DB) *Push { return &Push{db: d} }

var encoding = base64.RawURLEncoding

// PublicKey is what a browser subscribes with. The pair is made on first use.
func (p *Push) PublicKey(ctx context.Context, actor model.Actor) (string, error) {
	if err := actor.Require(model.GetNotices); err != nil {
		return "", err
	}
	public, found, err := db.Value[string](ctx, p.db, `SELECT public_key FROM push_keys`)
	if found || err != nil {
		return public, err
	}
	pair, err := ecdh.P256().GenerateKey(rand.Reader)
	if err != nil {
		return "", err
	}
	// If another process got there first, its pair stays and is returned.
	public, _, err = db.Value[string](ctx, p.db, `
		INSERT INTO push_keys (public_key, private_key) VALUES ($1, $2) ON CONFLICT (only_row) DO UPDATE SET only_row = true RETURNING public_key`,
		encoding.EncodeToString(pair.PublicKey().Bytes()), encoding.EncodeToString(pair.Bytes()))
	return public, err
}
