package push

import (
	"context"
	"slices"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// Life is how long a notice is worth delivering.
const Life = 12 * time.Hour

// Notice is the Data of a call.
type Notice struct {
	ID int64
	Subscription
	PublicKey, PrivateKey string
	OrderID               int64
	Status                model.Status
	ReplacedByID          int64
}

// Claim takes notices in hand. It drops those that are no longer true, and those whose session may no longer see the order.
func (p *Push) Claim(ctx context.Context, limit int) (calls []model.Call, more bool, err error) {
	return outbox.Claim(ctx, p.db, model.WorkPush, limit, func(ctx context.Context, tx *db.Tx, claims []model.Claim) ([]model.Call, error) {
		notices, err := db.All[Notice](ctx, tx, `
			SELECT n.id, p.endpoint, p.p256dh, p.auth, p.language, p.site, k.public_key, k.private_key, o.id, n.status,
				coalesce((SELECT id FROM orders WHERE replaces_id = o.id), 0)
			FROM push_notices n JOIN push_subscriptions p USING (session_id) JOIN live_sessions l ON l.id = n.session_id
			JOIN orders o ON o.id = n.order_id AND o.shop_id = l.shop_id JOIN order_states t ON t.order_id = o.id, push_keys k
			WHERE n.id = ANY ($1) AND (t.status = n.status OR (n.status, t.status) = ('in_review', 'preparing') AND `+orderlog.Escalated+`)`,
			outbox.Subjects(claims))
		var calls []model.Call
		var dropped []int64
		for _, claim := range claims {
			i := slices.IndexFunc(notices, func(n Notice) bool { return n.ID == claim.Subject })
			if i < 0 || claim.ClaimedAt.Sub(claim.QueuedAt) > Life {
				dropped = append(dropped, claim.Subject)
			} else {
				calls = append(calls, model.Call{Claim: claim, Data: notices[i]})
			}
		}
		end(tx, dropped...)
		return calls, err
	})
}

// Settle records push services' answers. A refusal means that the subscription is gone.
func (p *Push) Settle(ctx context.Context, answers []model.Answer) error {
	return outbox.Settle(ctx, p.db, func(tx *db.Tx) error {
		for _, answer := range answers {
			if notice, ok := answer.Data.(Notice); ok && answer.Refused {
				tx.Queue(`DELETE FROM push_subscriptions WHERE endpoint = $1`, notice.Endpoint)
			}
			if answer.Accepted || answer.Refused {
				end(tx, answer.Subject)
			} else {
				outbox.Fail(tx, model.WorkPush, answer.Claim, answer.Reason, outbox.Backoff{First: time.Second, Longest: 30 * time.Minute})
			}
		}
		return nil
	})
}

func end(tx *db.Tx, ids ...int64) {
	if len(ids) > 0 {
		outbox.Done(tx, model.WorkPush, ids...)
		tx.Queue(`DELETE FROM push_notices WHERE id = ANY ($1)`, ids)
	}
}
