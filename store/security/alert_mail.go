package security

import (
	"context"
	"fmt"

	"surtido/store/internal/db"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// ClaimMail takes in hand the alerts that are still to be mailed. The Data of each call is an Alert.
func (s *Security) ClaimMail(ctx context.Context, limit int) (calls []model.Call, more bool, err error) {
	return outbox.Claim(ctx, s.db, model.WorkAlertMail, limit, func(ctx context.Context, tx *db.Tx, claims []model.Claim) ([]model.Call, error) {
		all, err := db.All[Alert](ctx, tx, selectAlerts+` WHERE a.id = ANY ($1) ORDER BY array_position($1, a.id)`, outbox.Subjects(claims))
		calls := make([]model.Call, len(all))
		for i, alert := range all {
			calls[i] = model.Call{Claim: claims[i], Key: fmt.Sprintf("alert.%d.%d", alert.ID, alert.RaisedAt.UnixMicro()), Data: alert}
		}
		return calls, err
	})
}

// SettleMail records the mail server's answers. What it didn't take is sent again.
func (s *Security) SettleMail(ctx context.Context, answers []model.Answer) error {
	return outbox.SettleUntilAccepted(ctx, s.db, model.WorkAlertMail, answers, nil)
}

// DiscardMail drops the mail of an installation that has no mail server.
func (s *Security) DiscardMail(ctx context.Context) (more bool, err error) {
	return outbox.Consume(ctx, s.db, model.WorkAlertMail, func(context.Context, *db.Tx, []int64) error { return nil })
}
