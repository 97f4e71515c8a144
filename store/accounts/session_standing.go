package accounts

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/model"
)

const (
	// Lease is how long a cookie is good for without a new proof of the key that opened its session.
	Lease = 15 * time.Minute
	// RenewalInterval is how often pages renew. It leaves a margin, since browsers slow the timers of hidden tabs.
	RenewalInterval = Lease - 3*time.Minute
	// The cookie that a renewal replaces lasts this much longer, for requests on their way.
	replacedGrace = 30 * time.Second
)

// Ticket is what a cookie holds. Each renewal gives a new one, so a copy stops working even while its session lives on.
type Ticket struct {
	SessionID int64
	Renewals  int
}

// Step is what a ticket's holder must do to be admitted.
type Step int

// The steps.
const (
	StepSignIn Step = iota
	StepSecondFactor
	StepRenew
	StepNone
)

// Standing is what a ticket is worth now.
type Standing struct {
	Ticket Ticket
	Step   Step
	// Holder is the session's actor. They may act only if Step is StepNone.
	Holder model.Actor
	// RenewIn is how long a page should wait before it renews the session.
	RenewIn time.Duration
	// NewDevice: a shopkeeper has yet to say whether another device that signed in is theirs.
	NewDevice bool

	device string
	age    time.Duration // since the last renewal
}

// Present gives the standing of a ticket. A session that has no key to prove rereads its permissions here.
func (a *Accounts) Present(ctx context.Context, ticket Ticket) (Standing, error) {
	standing, err := standingOf(ctx, a.db, ticket)
	if err != nil || standing.Step != StepNone || standing.age < Lease {
		return standing, err
	}
	if _, err := a.Renew(ctx, standing, Client{}); err != nil {
		return Standing{}, err
	}
	return standingOf(ctx, a.db, ticket)
}

// Standings gives the standing of each ticket, in one query.
func (a *Accounts) Standings(ctx context.Context, tickets []Ticket) ([]Standing, error) {
	return standingsOf(ctx, a.db, tickets)
}

func standingOf(ctx context.Context, q db.Querier, ticket Ticket) (Standing, error) {
	standings, err := standingsOf(ctx, q, []Ticket{ticket})
	return standings[0], err
}

type openSession struct {
	Standing
	renewals        int
	secondFactorDue bool
}

func standingsOf(ctx context.Context, q db.Querier, tickets []Ticket) ([]Standing, error) {
	sessions := make(map[int64]openSession, len(tickets))
	err := db.Each(ctx, q, func(row pgx.CollectableRow) error {
		var s openSession
		h := &s.Holder
		err := row.Scan(&h.ID, &h.SessionID, &h.Login, &h.Name, &h.Role, &h.Country, &h.ShopID,
			&s.device, &s.renewals, &s.age, &s.secondFactorDue, &s.NewDevice)
		sessions[h.SessionID] = s
		return err
	}, `SELECT user_id, id, login, name, role, coalesce(country, ''), coalesce(shop_id, 0),
			device, renewals, statement_timestamp() - renewed_at, second_factor_due,
			role = 'shopkeeper' AND (
				SELECT bool_or(d.confirmed_at IS NULL) AND bool_or(d.confirmed_at IS NOT NULL AND d.fingerprint = s.device)
				FROM devices d WHERE d.user_id = s.user_id AND d.ended_at IS NULL) IS TRUE
		FROM open_sessions s WHERE id = ANY ($1)`, db.Column(tickets, func(t Ticket) int64 { return t.SessionID }))
	return db.Column(tickets, func(ticket Ticket) Standing {
		session, open := sessions[ticket.SessionID]
		if session.Step = session.stepFor(ticket); !open || session.Step == StepSignIn {
			return Standing{Ticket: ticket}
		}
		if session.Ticket = ticket; ticket.Renewals == session.renewals {
			session.RenewIn = max(0, RenewalInterval-session.age)
		}
		return session.Standing
	}), err
}

func (s openSession) stepFor(ticket Ticket) Step {
	current := ticket.Renewals == s.renewals || ticket.Renewals == s.renewals-1 && s.age < replacedGrace
	switch {
	case s.secondFactorDue && s.age < Lease:
		return StepSecondFactor
	case s.secondFactorDue, !current && s.device == "":
		return StepSignIn
	case !current, s.age >= Lease && s.device != "":
		return StepRenew
	}
	return StepNone
}
