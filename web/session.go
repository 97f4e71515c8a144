package web

import (
	"context"
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"github.com/alexedwards/scs/v2"

	"surtido/store/accounts"
	"surtido/store/model"
	"surtido/views/ui"
)

// The values that a session cookie stands for: an accounts.Ticket.
const (
	sessionIDName = "session"
	renewalsName  = "renewals"
)

// sessionCookies has two managers of one store, since scs fixes Secure for all of a manager's cookies.
// Neither wraps requests: only a sign-in or a renewal writes a cookie, always a new one, so no request can write one back.
type sessionCookies struct{ plain, secure *scs.SessionManager }

func newSessionCookies(store scs.CtxStore) sessionCookies {
	manager := func(name string, secure bool) *scs.SessionManager {
		return &scs.SessionManager{
			Store: store, Codec: scs.GobCodec{}, HashTokenInStore: true,
			Cookie: scs.SessionCookie{Name: name, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode, Secure: secure, Persist: true},
		}
	}
	return sessionCookies{plain: manager(sessionCookie, false), secure: manager(securePrefix+sessionCookie, true)}
}

func (c sessionCookies) managerFor(r *http.Request) *scs.SessionManager {
	if isPlainLoopback(r) {
		return c.plain
	}
	return c.secure
}

// Actor is who the gateway admitted. On a public route it may be the zero Actor.
func Actor(r *http.Request) model.Actor { return model.ActorFrom(r.Context()) }

type standingKey struct{}

// Standing is what the request's cookie is worth. A public route can tell from it what its holder must do to be admitted.
func Standing(r *http.Request) accounts.Standing {
	standing, _ := r.Context().Value(standingKey{}).(accounts.Standing)
	return standing
}

func withStanding(ctx context.Context, standing accounts.Standing) context.Context {
	ctx = context.WithValue(ctx, standingKey{}, standing)
	if standing.Step != accounts.StepNone {
		return ctx
	}
	return ui.WithSession(model.WithActor(ctx, standing.Holder), ui.Session{RenewIn: standing.RenewIn, NewDevice: standing.NewDevice})
}

// identify admits by the session's row. The revocation list before it can only refuse.
func (g *Gateway) identify(r *http.Request, kind Kind) (accounts.Standing, error) {
	ctx, users := r.Context(), g.options.Store.Accounts
	// A token is found by its row, which ends before the list hears of it.
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); kind == KindAPI && strings.EqualFold(scheme, "Bearer") {
		actor, err := users.AdmitToken(ctx, strings.TrimSpace(token))
		if err != nil {
			return accounts.Standing{}, err
		}
		return accounts.Standing{Holder: actor, Step: accounts.StepNone}, nil
	}
	token := readCookie(r, sessionCookie)
	if token == "" {
		return accounts.Standing{}, model.Unauthenticated("web.sign_in")
	}
	manager := g.cookies.managerFor(r)
	loaded, err := manager.Load(ctx, token)
	if err != nil {
		return accounts.Standing{}, err
	}
	ticket := accounts.Ticket{SessionID: manager.GetInt64(loaded, sessionIDName), Renewals: manager.GetInt(loaded, renewalsName)}
	if ticket.SessionID == 0 || g.options.Bus.Revoked(ctx, ticket.SessionID) {
		return accounts.Standing{}, model.Unauthenticated("error.session_ended")
	}
	standing, err := users.Present(ctx, ticket)
	if err == nil && standing.Step != accounts.StepNone {
		err = model.Unauthenticated("error.session_ended")
	}
	return standing, err
}

// Client is where the request comes from, with the proof of a device that its form may hold.
func (g *Gateway) Client(r *http.Request) accounts.Client {
	return accounts.Client{
		Address: addressOf(r, g.options.TrustedProxies), UserAgent: r.UserAgent(), Mark: readCookie(r, markCookie),
		Proof: accounts.Proof{
			Key: r.PostFormValue("device_key"), Challenge: r.PostFormValue("device_challenge"), Signature: r.PostFormValue("device_signature"),
		},
	}
}

// SignIn gives the browser a cookie for the session that open returns. Any session that it had is ended.
func (g *Gateway) SignIn(w http.ResponseWriter, r *http.Request, open func(accounts.Client) (accounts.Session, error)) (model.Actor, error) {
	// The browser would drop a Secure cookie without a word, and come back to the form.
	if !isPlainLoopback(r) && strings.HasPrefix(r.Header.Get("Origin"), "http://") {
		return model.Actor{}, model.Invalid("signin.needs_https")
	}
	client := g.Client(r)
	if fresh := rand.Text(); len(client.Mark) != len(fresh) {
		client.Mark = fresh
	}
	session, err := open(client)
	if err != nil {
		return model.Actor{}, err
	}
	if err := g.endSession(r); err != nil {
		return model.Actor{}, err
	}
	if err := g.GiveCookie(w, r, session); err != nil {
		return model.Actor{}, err
	}
	setLastingCookie(w, r, markCookie, client.Mark)
	return session.Actor, nil
}

// GiveCookie gives the browser a new cookie for a session that has been opened or renewed.
func (g *Gateway) GiveCookie(w http.ResponseWriter, r *http.Request, session accounts.Session) error {
	manager := g.cookies.managerFor(r)
	ctx, err := manager.Load(r.Context(), "")
	if err != nil {
		return err
	}
	manager.Put(ctx, sessionIDName, session.Actor.SessionID)
	manager.Put(ctx, renewalsName, session.Renewals)
	manager.SetDeadline(ctx, session.ExpiresAt)
	token, expiry, err := manager.Commit(ctx)
	if err == nil {
		manager.WriteSessionCookie(ctx, w, token, expiry)
	}
	return err
}

// SignOut ends the request's session, if it has one, and takes its cookie away.
func (g *Gateway) SignOut(w http.ResponseWriter, r *http.Request) error {
	if err := g.endSession(r); err != nil {
		return err
	}
	g.DropCookie(w, r)
	return nil
}

// DropCookie takes the browser's cookie away, and leaves its session to whoever else holds it.
func (g *Gateway) DropCookie(w http.ResponseWriter, r *http.Request) {
	g.cookies.managerFor(r).WriteSessionCookie(r.Context(), w, "", time.Time{})
}

func (g *Gateway) endSession(r *http.Request) error {
	holder := Standing(r).Holder
	if holder.SessionID == 0 {
		return nil
	}
	return g.options.Store.Accounts.SignOut(r.Context(), holder)
}
