package accounts

import (
	"context"
	"crypto/sha256"
	"net/netip"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// How long a sign-in lasts.
const (
	FieldSessionLife = 7 * 24 * time.Hour
	StaffSessionLife = 12 * time.Hour
)

// Session is a sign-in that has just been opened.
type Session struct {
	Actor     model.Actor
	ExpiresAt time.Time
}

// Client is what is known of where a sign-in comes from.
type Client struct {
	Address   netip.Addr
	UserAgent string
	// Mark is a random secret that the browser keeps from one sign-in to the next, or empty.
	Mark string
}

const selectActors = `SELECT user_id, id, login, name, role, coalesce(country, ''), coalesce(shop_id, 0) FROM live_sessions `

// Admit returns the actor of a session that is still live.
func (a *Accounts) Admit(ctx context.Context, sessionID int64) (model.Actor, error) {
	actor, found, err := db.First[model.Actor](ctx, a.db, selectActors+`WHERE id = $1`, sessionID)
	if err == nil && !found {
		err = model.Unauthenticated("error.session_ended")
	}
	return actor, err
}

// StillLive is Admit for many sessions. It leaves out those that have ended.
func (a *Accounts) StillLive(ctx context.Context, sessionIDs []int64) ([]model.Actor, error) {
	return db.All[model.Actor](ctx, a.db, selectActors+`WHERE id = ANY ($1)`, sessionIDs)
}

// OpenSession signs a user in with no password. Only the system may.
func (a *Accounts) OpenSession(ctx context.Context, actor model.Actor, login string, client Client) (session Session, err error) {
	if !actor.IsSystem() {
		return Session{}, model.Forbidden("error.forbidden")
	}
	err = a.db.Transact(ctx, func(tx *db.Tx) error {
		user, err := lockUser(ctx, tx, actor, login)
		if err != nil {
			return err
		}
		session, err = openSession(ctx, tx, user, client)
		return err
	})
	return session, err
}

// SignInToDemo signs in as the sample company's user for a role. Anywhere but in a demo it refuses.
func (a *Accounts) SignInToDemo(ctx context.Context, role model.Role, client Client) (Session, error) {
	if !a.demo {
		return Session{}, model.NotFound("error.not_found")
	}
	return a.OpenSession(ctx, model.System, string(role), client)
}

// SignOut ends the actor's session, once its writes in flight have finished.
func (a *Accounts) SignOut(ctx context.Context, actor model.Actor) error {
	return a.db.Transact(ctx, func(tx *db.Tx) error {
		gate.Fence(tx, nil, []int64{actor.ID})
		endSessions(tx, `id = $1 AND user_id = $2`, actor.SessionID, actor.ID)
		return nil
	})
}

// lockUser reads an active user under their fence, so that a session opened for them
// can't slip past a change that ends all of their sessions.
func lockUser(ctx context.Context, tx *db.Tx, actor model.Actor, login string) (User, error) {
	user, err := findUser(ctx, tx, actor, login)
	if err != nil {
		return User{}, err
	}
	gate.Fence(tx, []int64{user.ID}, nil)
	return findActiveUser(ctx, tx, actor, login)
}

func findActiveUser(ctx context.Context, tx *db.Tx, actor model.Actor, login string) (User, error) {
	user, err := findUser(ctx, tx, actor, login)
	if err == nil && !user.isActive() {
		err = model.Conflict("accounts.inactive", "Login", user.Login)
	}
	return user, err
}

// openSession needs the user's fence.
func openSession(ctx context.Context, tx *db.Tx, user User, client Client) (Session, error) {
	life := FieldSessionLife
	if user.Role.IsStaff() {
		life = StaffSessionLife
	}
	opened, _, err := db.First[struct {
		ID        int64
		ExpiresAt time.Time
	}](ctx, tx, `
		INSERT INTO sessions (user_id, role, country, shop_id, expires_at, browser_hash, label, address)
		VALUES ($1, $2, nullif($3, ''), nullif($4::bigint, 0), clock_timestamp() + $5, $6, $7, $8) RETURNING id, expires_at`,
		user.ID, user.Role, user.Country, user.ShopID, life,
		hashSecret(client.Mark), model.Clip(client.UserAgent, model.MaxNameLength), client.Address)
	actor := model.Actor{
		ID: user.ID, SessionID: opened.ID, Login: user.Login, Name: user.Name, Role: user.Role, Country: user.Country, ShopID: user.ShopID,
	}
	return Session{Actor: actor, ExpiresAt: opened.ExpiresAt}, err
}

// hashSecret is for random secrets, which need no slow hash. It gives nil for none.
func hashSecret(secret string) []byte {
	if secret == "" {
		return nil
	}
	hash := sha256.Sum256([]byte(secret))
	return hash[:]
}
