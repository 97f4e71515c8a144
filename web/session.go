package web

import (
	"crypto/rand"
	"net/http"
	"strings"
	"time"

	"github.com/alexedwards/scs/v2"

	"surtido/store/accounts"
	"surtido/store/model"
)

// The one value that a session cookie stands for.
const sessionIDName = "session"

// sessionCookies has two managers of one store, since scs fixes Secure for all of a manager's cookies.
// Neither wraps requests: a cookie is written at sign-in and never again, so no request can write one back.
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

// identify admits by the session's row. The revocation list before it can only refuse.
func (g *Gateway) identify(r *http.Request, kind Kind) (model.Actor, error) {
	ctx, users := r.Context(), g.options.Store.Accounts
	// A token is found by its row, which ends before the list hears of it.
	if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); kind == KindAPI && strings.EqualFold(scheme, "Bearer") {
		return users.AdmitToken(ctx, strings.TrimSpace(token))
	}
	token := readCookie(r, sessionCookie)
	if token == "" {
		return model.Actor{}, model.Unauthenticated("web.sign_in")
	}
	manager := g.cookies.managerFor(r)
	loaded, err := manager.Load(ctx, token)
	if err != nil {
		return model.Actor{}, err
	}
	id := manager.GetInt64(loaded, sessionIDName)
	if id == 0 || g.options.Bus.Revoked(ctx, id) {
		return model.Actor{}, model.Unauthenticated("error.session_ended")
	}
	return users.Admit(ctx, id)
}

// SignIn gives the browser a new cookie for the session that open returns. Any session that it had is ended.
func (g *Gateway) SignIn(w http.ResponseWriter, r *http.Request, open func(accounts.Client) (accounts.Session, error)) (model.Actor, error) {
	// The browser would drop a Secure cookie without a word, and come back to the form.
	if !isPlainLoopback(r) && strings.HasPrefix(r.Header.Get("Origin"), "http://") {
		return model.Actor{}, model.Invalid("signin.needs_https")
	}
	client := accounts.Client{Address: addressOf(r, g.options.TrustedProxies), UserAgent: r.UserAgent(), Mark: readCookie(r, markCookie)}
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
	manager := g.cookies.managerFor(r)
	ctx, err := manager.Load(r.Context(), "")
	if err != nil {
		return model.Actor{}, err
	}
	manager.Put(ctx, sessionIDName, session.Actor.SessionID)
	manager.SetDeadline(ctx, session.ExpiresAt)
	token, expiry, err := manager.Commit(ctx)
	if err != nil {
		return model.Actor{}, err
	}
	manager.WriteSessionCookie(ctx, w, token, expiry)
	setLastingCookie(w, r, markCookie, client.Mark)
	return session.Actor, nil
}

// SignOut ends the request's session, if it has one, and takes its cookie away.
func (g *Gateway) SignOut(w http.ResponseWriter, r *http.Request) error {
	if err := g.endSession(r); err != nil {
		return err
	}
	g.cookies.managerFor(r).WriteSessionCookie(r.Context(), w, "", time.Time{})
	return nil
}

func (g *Gateway) endSession(r *http.Request) error {
	if Actor(r).SessionID == 0 {
		return nil
	}
	return g.options.Store.Accounts.SignOut(r.Context(), Actor(r))
}
