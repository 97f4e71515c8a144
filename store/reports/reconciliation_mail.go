package reports

import (
	"context"
	"fmt"

	"surtido/store/internal/db"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// MailWork's subject is a reconciliation that found differences.
const MailWork model.Work = "reconciliation.mail"

// ClaimMail takes in hand the alerts that are still to be mailed. The Data of each call is a Reconciliation.
func (r *Reports) ClaimMail(ctx context.Context, limit int) (calls []model.Call, more bool, err error) {
	return outbox.Claim(ctx, r.db, MailWork, limit, func(ctx context.Context, tx *db.Tx, claims []model.Claim) (calls []model.Call, err error) {
		all, err := db.All[Reconciliation](ctx, tx, selectReconciliations+`WHERE r.id = ANY ($1) ORDER BY array_position($1, r.id)`, outbox.Subjects(claims))
		for i, each := range all {
			calls = append(calls, model.Call{Claim: claims[i], Key: fmt.Sprintf("reconciliation.%d.%d", each.ID, each.At.UnixMicro()), Data: each})
		}
		return calls, err
	})
}

// SettleMail records the mail server's answers. What it didn't take is sent again.
func (r *Reports) SettleMail(ctx context.Context, answers []model.Answer) error {
	return outbox.SettleUntilAccepted(ctx, r.db, MailWork, answers, nil)
}

// DiscardMail drops the mail of an installation that has no mail server.
func (r *Reports) DiscardMail(ctx context.Context) (more bool, err error) {
	return outbox.Consume(ctx, r.db, MailWork, func(context.Context, *db.Tx, []int64) error { return nil })
}
