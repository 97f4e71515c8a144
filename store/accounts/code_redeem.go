package accounts

import (
	"context"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Invitee is whom a code is for.
type Invitee struct {
	ID          int64
	Login, Name string
	IssuedBy    int64 // the journal entry
}

// CheckCode says whom a code is for, without using it up.
func (a *Accounts) CheckCode(ctx context.Context, code string, client Client) (invitee Invitee, err error) {
	attempt := attempt{buckets: buckets{anyCode.bucket("code", networkOf(client.Address))}, client: client}
	err = attempt.settle(ctx, a.db, func(tx *db.Tx) error {
		invitee, err = lockCode(ctx, tx, hashCodeText(code))
		if IsWrongCode(err) {
			return &failure{refusal: err, reason: wrongCode}
		}
		return err
	})
	return invitee, err
}

// IsWrongCode reports the refusal of a code that is unknown, expired or used.
func IsWrongCode(err error) bool {
	return model.AsError(err) != nil && model.AsError(err).Key == "code.wrong"
}

func lockCode(ctx context.Context, tx *db.Tx, hash []byte) (Invitee, error) {
	invitee, found, err := db.First[Invitee](ctx, tx, `
		SELECT u.id, u.login, u.name, c.issued_by FROM enrolment_codes c JOIN users u ON u.id = c.user_id
		WHERE c.hash = $1 AND c.expires_at > now() AND c.access = `+accessOfUser+` AND NOT u.disabled AND u.blocked_at IS NULL
			AND NOT EXISTS (SELECT FROM journal j JOIN users issuer ON issuer.id = j.actor_id
				WHERE j.id = c.issued_by AND (issuer.disabled OR issuer.blocked_at IS NOT NULL))
		FOR UPDATE OF c`, hash)
	if err == nil && !found {
		err = model.Invalid("code.wrong")
	}
	return invitee, err
}

type redemption struct {
	codeHash     []byte
	passwordHash string
	client       Client
}

type redeemed struct {
	Login    string `json:"login"`
	Device   string `json:"device,omitempty"`
	IssuedBy int64  `json:"issued_by"`

	session Session
}

// The system acts, since whoever holds the code has no session yet. Undoing the code's issue undoes this too.
var redeemCode = declareFenced(gate.Declare("codes.redeem", model.ManageUsers, gate.Each(applyRedemption), gate.NeedsPerson()))

// RedeemCode uses a code up: it sets the password, ends every session and device that the user had, enrols
// this device and signs it in. It raises no alert. A second factor stays as it was, and is still asked for.
func (a *Accounts) RedeemCode(ctx context.Context, code, password string, client Client) (Session, error) {
	invitee, err := a.CheckCode(ctx, code, client)
	if err != nil {
		return Session{}, err
	}
	hash, err := a.hashNewPassword(ctx, invitee.Login, password)
	if err != nil {
		return Session{}, err
	}
	result, err := doFenced(ctx, a, redeemCode, catalog.Batch{Actor: model.System}, redemption{hashCodeText(code), hash, client})
	return result.session, err
}

func applyRedemption(ctx context.Context, tx *db.Tx, write *gate.Write[fenced[redemption], redeemed]) error {
	request := write.In.Request
	invitee, err := lockCode(ctx, tx, request.codeHash)
	if err != nil {
		return err
	}
	user, err := findUser(ctx, tx, write.Actor, invitee.Login)
	if err != nil {
		return err
	}
	proved, err := request.client.Proof.spend(ctx, tx)
	switch {
	case err != nil:
		return err
	case proved.stale:
		return errStaleProof()
	// Every later sign-in would raise an alert.
	case proved.signer == "" && user.Role == model.RoleVendor:
		return model.Invalid("device.key_needed")
	}
	storePassword(tx, user.Login, request.passwordHash, invitee.IssuedBy)
	if err := write.In.held.endSessionsOf(tx, user.ID); err != nil {
		return err
	}
	tx.Queue(`DELETE FROM enrolment_codes WHERE user_id = $1`, user.ID)
	endDevices(tx, `user_id = $1`, user.ID)
	enrol(tx, user, enrolment{proved.signer, request.client.label(), "code", invitee.IssuedBy})
	write.Out, write.Subject = redeemed{Login: user.Login, Device: proved.signer, IssuedBy: invitee.IssuedBy}, user.subject()
	write.Out.session, err = opening{user: user, client: request.client, device: proved.signer, secondFactor: user.Role.NeedsSecondFactor()}.open(ctx, tx)
	return err
}
