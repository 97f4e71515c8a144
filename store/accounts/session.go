package accounts

import (
	"context"
	"crypto/sha256"
	"net/netip"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

// How long a sign-in lasts, however often it renews.
const (
	FieldSessionLife = 7 * 24 * time.Hour
	StaffSessionLife = 12 * time.Hour
)

// Session is a sign-in that has just been opened or renewed, and needs a new cookie.
type Session struct {
	Actor     model.Actor
	Renewals  int
	ExpiresAt time.Time
}

// Ticket is what that cookie must hold.
func (s Session) Ticket() Ticket { return Ticket{s.Actor.SessionID, s.Renewals} }

// Client is what is known of where a request comes from.
type Client struct {
	Address   netip.Addr
	UserAgent string
	// Mark is a random secret that the browser keeps from one sign-in to the next, or empty.
	Mark  string
	Proof Proof
}

func (c Client) label() string { return model.Clip(c.UserAgent, model.MaxNameLength) }

const selectActors = `SELECT user_id, id, login, name, role, coalesce(country, ''), coalesce(shop_id, 0) FROM live_sessions `

// Admit returns the actor of a session that is still live.
func (a *Accounts) Admit(ctx context.Context, sessionID int64) (model.Actor, error) {
	actor, found, err := db.First[model.Actor](ctx, a.db, selectActors+`WHERE id = $1`, sessionID)
	if err == nil && !found {
		err = errSessionEnded()
	}
	return actor, err
}

func errSessionEnded() error { return model.Unauthenticated("error.session_ended") }

// OpenSession signs a user in with no password and no second factor, and enrols whatever device is proved. Only the system may.
func (a *Accounts) OpenSession(ctx context.Context, actor model.Actor, login string, client Client) (session Session, err error) {
	if !actor.IsSystem() {
		return Session{}, model.Forbidden("error.forbidden")
	}
	err = a.db.Transact(ctx, func(tx *db.Tx) error {
		if _, err := fenceLogins(ctx, tx, model.CodeKey(login)); err != nil {
			return err
		}
		user, err := findActiveUser(ctx, tx, actor, login)
		if err != nil {
			return err
		}
		proved, err := client.Proof.spend(ctx, tx)
		if err != nil {
			return err
		}
		enrol(tx, user, enrolment{fingerprint: proved.fingerprint(), label: client.label(), origin: "demo"})
		session, err = opening{user: user, client: client, device: proved.fingerprint()}.open(ctx, tx)
		return err
	})
	return session, err
}

// SignOut ends the actor's session, once its writes in flight have finished.
func (a *Accounts) SignOut(ctx context.Context, actor model.Actor) error {
	return a.db.Transact(ctx, func(tx *db.Tx) error {
		gate.Fence(tx, nil, []int64{actor.ID})
		endSessions(tx, `id = $1 AND user_id = $2`, actor.SessionID, actor.ID)
		return nil
	})
}

func findActiveUser(ctx context.Context, tx *db.Tx, actor model.Actor, login string) (User, error) {
	user, err := findUser(ctx, tx, actor, login)
	if err == nil && !user.isActive() {
		err = model.Conflict("accounts.inactive", "Login", user.Login)
	}
	return user, err
}

// opening is a session about to be opened.
type opening struct {
	user         User
	client       Client
	device       string // the fingerprint that was proved, or empty
	proofFailed  bool
	verify       bool // its orders wait for the verifier
	secondFactor bool // it may do nothing until it gives one
}

// open needs the user to have been read under their fence, so that the session can't slip past a change that ends all of theirs.
func (o opening) open(ctx context.Context, tx *db.Tx) (Session, error) {
	tx.Publish(model.TopicSignIns)
	user, life, trust := o.user, FieldSessionLife, "trusted"
	if user.Role.IsStaff() {
		life = StaffSessionLife
	}
	if o.verify {
		trust = "unverified"
	}
	opened, _, err := db.First[struct {
		ID        int64
		ExpiresAt time.Time
	}](ctx, tx, `
		INSERT INTO sessions (user_id, role, country, shop_id, expires_at, browser_hash, label, address, device, proof_failed, trust, second_factor_due)
		VALUES ($1, $2, nullif($3, ''), nullif($4::bigint, 0), clock_timestamp() + $5, $6, $7, $8, $9, $10, $11, $12) RETURNING id, expires_at`,
		user.ID, user.Role, user.Country, user.ShopID, life, hashSecret(o.client.Mark), o.client.label(), o.client.Address,
		o.device, o.proofFailed, trust, o.secondFactor)
	if o.verify {
		outbox.Add(tx, model.WorkVerify, opened.ID)
	}
	return Session{Actor: user.actor(opened.ID), ExpiresAt: opened.ExpiresAt}, err
}

func (u User) actor(sessionID int64) model.Actor {
	return model.Actor{ID: u.ID, SessionID: sessionID, Login: u.Login, Name: u.Name, Role: u.Role, Country: u.Country, ShopID: u.ShopID}
}

// hashSecret is for random secrets, which need no slow hash. It gives nil for none.
func hashSecret(secret string) []byte {
	if secret == "" {
		return nil
	}
	hash := sha256.Sum256([]byte(secret))
	return hash[:]
}
