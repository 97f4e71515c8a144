package push

import (
	"context"
	"crypto/ecdh"

	"surtido/store/internal/db"
	"surtido/store/model"
)

const (
	// A user's newest sessions keep theirs, so that one event makes a bounded number of calls.
	maxSubscriptions = 10
	authLength       = 16
	maxSiteLength    = 270
)

// Subscription is where one browser is sent its notices. Its keys are in unpadded base64url.
type Subscription struct {
	Endpoint     string
	P256dh, Auth string
	Language     string
	Site         string // Surtido's own address, as that browser knows it
}

func (s Subscription) hasKeys() bool {
	point, pointErr := encoding.DecodeString(s.P256dh)
	auth, authErr := encoding.DecodeString(s.Auth)
	_, curveErr := ecdh.P256().NewPublicKey(point)
	return pointErr == nil && authErr == nil && curveErr == nil && len(auth) == authLength && printable.MatchString(s.P256dh+s.Auth)
}

// Subscribe has the actor's session told about their shop's orders. It replaces the session's subscription,
// and any that another session made in the same browser.
func (p *Push) Subscribe(ctx context.Context, actor model.Actor, others Hosts, s Subscription) error {
	switch err := actor.Require(model.GetNotices); {
	case err != nil:
		return err
	case !others.Allow(s.Endpoint):
		return model.Invalid("push.unknown_service")
	case !s.hasKeys() || actor.ShopID == 0:
		return model.Invalid("push.bad_subscription")
	}
	return p.db.Transact(ctx, func(tx *db.Tx) error {
		tx.Queue(`DELETE FROM push_subscriptions WHERE endpoint = $1`, s.Endpoint)
		tx.Queue(`
			INSERT INTO push_subscriptions (session_id, user_id, shop_id, endpoint, p256dh, auth, language, site)
			SELECT id, user_id, shop_id, $2, $3, $4, $5, $6 FROM live_sessions WHERE id = $1
			ON CONFLICT (session_id) DO UPDATE SET shop_id = excluded.shop_id, endpoint = $2, p256dh = $3, auth = $4, language = $5, site = $6`,
			actor.SessionID, s.Endpoint, s.P256dh, s.Auth, s.Language, model.Clip(s.Site, maxSiteLength))
		tx.Queue(`
			DELETE FROM push_subscriptions WHERE session_id = ANY (ARRAY(
				SELECT session_id FROM push_subscriptions WHERE shop_id = $1 AND user_id = $2 ORDER BY session_id DESC OFFSET $3))`,
			actor.ShopID, actor.ID, maxSubscriptions)
		return nil
	})
}

// Unsubscribe ends the subscription of the actor's session, if it has one.
func (p *Push) Unsubscribe(ctx context.Context, actor model.Actor) error {
	_, err := db.Exec(ctx, p.db, `DELETE FROM push_subscriptions WHERE session_id = $1`, actor.SessionID)
	return err
}
