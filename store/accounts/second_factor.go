package accounts

import (
	"context"
	"crypto/rand"
	"net/url"
	"strings"
	"time"

	"github.com/pquerna/otp/hotp"

	"surtido/store/internal/db"
	"surtido/store/model"
)

const (
	totpStep           = 30 * time.Second
	totpSecretLength   = 32 // characters of base 32: 160 bits
	recoveryCodes      = 10
	recoveryCodeGroups = 4
)

// Offer is a secret for an authenticator app.
type Offer struct {
	Secret string
	URL    string // for a QR code
}

// OfferSecondFactor gives a session that awaits its second factor the secret to set one up with, or nil
// if its user has one. Each session gets its own, so that nobody else who knows the password sees it.
func (a *Accounts) OfferSecondFactor(ctx context.Context, standing Standing) (*Offer, error) {
	secret, offered, err := db.Value[string](ctx, a.db, `
		UPDATE sessions s SET offered_secret = coalesce(offered_secret, $2)
		WHERE id = $1 AND second_factor_due AND NOT EXISTS (SELECT FROM second_factors f WHERE f.user_id = s.user_id)
		RETURNING offered_secret`, standing.Holder.SessionID, (rand.Text() + rand.Text())[:totpSecretLength])
	if !offered {
		return nil, err
	}
	address := url.URL{Scheme: "otpauth", Host: "totp", Path: "/Surtido:" + standing.Holder.Login, RawQuery: "issuer=Surtido&secret=" + secret}
	return &Offer{Secret: secret, URL: address.String()}, err
}

// GiveSecondFactor admits a session for a TOTP code or a recovery code, each of which works once.
// If the code set the second factor up, it also returns the recovery codes, which are kept only as hashes.
func (a *Accounts) GiveSecondFactor(ctx context.Context, presented Standing, code string, client Client) (session Session, recovery []string, err error) {
	holder := presented.Holder
	if presented.Step != StepSecondFactor {
		return Session{}, nil, errSessionEnded()
	}
	attempt := attempt{buckets{factorBucket(holder.Login)}, client, []int64{holder.ID}}
	err = attempt.settle(ctx, a.db, func(tx *db.Tx) error {
		factor, due, err := db.First[secondFactor](ctx, tx, `
			SELECT f.user_id IS NOT NULL, coalesce(f.secret, s.offered_secret, ''), coalesce(f.last_step, 0)
			FROM sessions s LEFT JOIN second_factors f USING (user_id)
			WHERE s.id = $1 AND s.second_factor_due AND s.ended_at IS NULL`, holder.SessionID)
		if err != nil {
			return err
		}
		if !due {
			return errSessionEnded()
		}
		if recovery, err = factor.accept(ctx, tx, holder.ID, code); err != nil {
			return err
		}
		// Two renewals leave the cookie from before this step no grace.
		session, err = extend(ctx, tx, holder, 2)
		return err
	})
	return session, recovery, err
}

func factorBucket(login string) bucket { return oneFactor.bucket("second factor", login) }

type secondFactor struct {
	IsSetUp  bool
	Secret   string
	LastStep int64
}

func (f secondFactor) accept(ctx context.Context, tx *db.Tx, userID int64, code string) (recovery []string, err error) {
	step, right := f.stepOf(code, time.Now())
	switch {
	case right && f.IsSetUp:
		tx.Queue(`UPDATE second_factors SET last_step = $2 WHERE user_id = $1`, userID, step)
	case right:
		for range recoveryCodes {
			recovery = append(recovery, newCodeText(recoveryCodeGroups))
		}
		tx.Queue(`INSERT INTO second_factors (user_id, secret, last_step, recovery_hashes) VALUES ($1, $2, $3, $4)`,
			userID, f.Secret, step, db.Column(recovery, hashCodeText))
	default:
		used, err := db.Exec(ctx, tx, `
			UPDATE second_factors SET recovery_hashes = array_remove(recovery_hashes, $2)
			WHERE user_id = $1 AND $2 = ANY (recovery_hashes)`, userID, hashCodeText(code))
		if err == nil && used == 0 {
			err = &failure{model.Invalid("factor.wrong"), userID, wrongSecondFactor}
		}
		return nil, err
	}
	return recovery, nil
}

// stepOf allows for a clock that is one step out either way.
func (f secondFactor) stepOf(code string, now time.Time) (step int64, right bool) {
	present := now.Unix() / int64(totpStep.Seconds())
	for step = max(present-1, f.LastStep+1); step <= present+1 && f.Secret != ""; step++ {
		if hotp.Validate(strings.ReplaceAll(code, " ", ""), uint64(step), f.Secret) {
			return step, true
		}
	}
	return 0, false
}

// RecoveryCodesLeft counts the actor's unused recovery codes.
func (a *Accounts) RecoveryCodesLeft(ctx context.Context, actor model.Actor) (left int, isSetUp bool, err error) {
	if !actor.Role.NeedsSecondFactor() {
		return 0, false, model.NotFound("error.not_found")
	}
	return db.Value[int](ctx, a.db, `SELECT cardinality(recovery_hashes) FROM second_factors WHERE user_id = $1`, actor.ID)
}
