package security

import (
	"context"
	"time"

	"surtido/store/model"
)

// Device is a key that a vendor or a shopkeeper is known by.
type Device struct {
	ID int64
	User
	Fingerprint, Label string
	Origin             string // how it came to be trusted
	EnrolledAt         time.Time
	Ended              bool
}

func (d Device) key() int64 { return d.ID }

// Devices lists those that the actor may see.
func (s *Security) Devices(ctx context.Context, actor model.Actor, filter Filter) (Page[Device], error) {
	where, err := filter.where(actor, "d.id", "d.user_id")
	if err != nil {
		return Page[Device]{}, err
	}
	if !filter.Past {
		where.And("d.ended_at IS NULL")
	}
	return readPage[Device](ctx, s.db, `
		SELECT d.id, `+userColumns+`, d.fingerprint, d.label, d.origin, d.enrolled_at, d.ended_at IS NOT NULL
		FROM devices d JOIN users u ON u.id = d.user_id`, where, pageSize)
}

// FailedSignIn is a refused attempt. What was typed is never kept: it may have been a password.
type FailedSignIn struct {
	ID              int64
	User            // zero: nobody's login or code
	At              time.Time
	Address, Reason string
}

func (f FailedSignIn) key() int64 { return f.ID }

// FailedSignIns lists those that the actor may see.
func (s *Security) FailedSignIns(ctx context.Context, actor model.Actor, filter Filter) (Page[FailedSignIn], error) {
	where, err := filter.where(actor, "f.id", "f.user_id")
	if err != nil {
		return Page[FailedSignIn]{}, err
	}
	return readPage[FailedSignIn](ctx, s.db, `
		SELECT f.id, `+userColumns+`, f.at, coalesce(host(f.address), ''), f.reason
		FROM sign_in_failures f LEFT JOIN users u ON u.id = f.user_id`, where, pageSize)
}
