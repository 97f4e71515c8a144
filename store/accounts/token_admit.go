package accounts

import (
	"context"
	"time"

	"surtido/internal/flow"
	"surtido/store/internal/db"
	"surtido/store/model"
)

const admissionTimeout = 10 * time.Second

type presentedToken struct {
	hash   []byte
	holder model.Actor
}

// AdmitToken returns the actor of an API token that is still live.
func (a *Accounts) AdmitToken(ctx context.Context, token string) (model.Actor, error) {
	presented := &presentedToken{hash: hashSecret(token)}
	if err := a.tokens.Join(ctx, presented); err != nil {
		return model.Actor{}, err
	}
	if presented.holder.SessionID == 0 {
		return model.Actor{}, model.Unauthenticated("accounts.token_refused")
	}
	return presented.holder, nil
}

// gatherTokens has calls that arrive together share one read. It begins after each of them did, so nothing is remembered.
func gatherTokens(d *db.DB) *flow.Gatherer[*presentedToken] {
	type holding struct {
		Position int
		model.Actor
	}
	return &flow.Gatherer[*presentedToken]{
		AtOnce: 2, Length: func(waiting []*presentedToken) int { return len(waiting) },
		Run: func(ctx context.Context, set []*presentedToken) error {
			ctx, cancel := context.WithTimeout(ctx, admissionTimeout)
			defer cancel()
			// The subquery hides the array's length, for which the planner would plan afresh each time.
			holders, err := db.All[holding](ctx, d, `
				SELECT position - 1, holder.* FROM unnest((SELECT $1::bytea[])) WITH ORDINALITY asked (hash, position),
					LATERAL (`+selectActors+`WHERE token_hash = asked.hash LIMIT 1) holder`,
				db.Column(set, func(t *presentedToken) []byte { return t.hash }))
			for _, h := range holders {
				set[h.Position].holder = h.Actor
			}
			return err
		},
	}
}
