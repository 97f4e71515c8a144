package handlers

import (
	"net/http"
	"net/url"

	"surtido/store/accounts"
	"surtido/store/model"
	"surtido/views/signin"
	"surtido/views/ui"
	"surtido/web"
)

func (s *screens) showSignIn(w http.ResponseWriter, r *http.Request) error {
	if actor := web.Actor(r); actor.SessionID != 0 {
		return goOn(w, r, actor)
	}
	return s.renderSignIn(w, r, nil)
}

func (s *screens) signIn(w http.ResponseWriter, r *http.Request) error {
	return s.signInWith(w, r, func(client accounts.Client) (accounts.Session, error) {
		return s.store.Accounts.SignIn(r.Context(), r.PostFormValue("login"), r.PostFormValue("password"), client)
	})
}

func (s *screens) signInToDemo(w http.ResponseWriter, r *http.Request) error {
	return s.signInWith(w, r, func(client accounts.Client) (accounts.Session, error) {
		return s.store.Accounts.SignInToDemo(r.Context(), model.Role(r.PostFormValue("role")), client)
	})
}

func (s *screens) signInWith(w http.ResponseWriter, r *http.Request, open func(accounts.Client) (accounts.Session, error)) error {
	actor, err := s.gateway.SignIn(w, r, open)
	switch {
	case err == nil:
		return goOn(w, r, actor)
	case web.Status(err) >= http.StatusInternalServerError:
		return err
	}
	return s.renderSignIn(w, r, err)
}

// goOn leads back to the page that asked for a session, or else home.
func goOn(w http.ResponseWriter, r *http.Request, actor model.Actor) error {
	return web.Redirect(w, r, web.LocalPath(r.FormValue("next"), ui.Home(actor)))
}

func (s *screens) renderSignIn(w http.ResponseWriter, r *http.Request, refusal error) error {
	hasAdmin, err := s.store.Accounts.HasAdmin(r.Context())
	if err != nil {
		return err
	}
	form := signin.Form{
		Login:     model.Clip(r.PostFormValue("login"), model.MaxCodeLength),
		Next:      web.LocalPath(r.FormValue("next"), ""),
		Error:     refusal,
		SignedOut: r.URL.Query().Has(signedOut),
		Demo:      s.store.Installation.Demo,
		NoAdmin:   !hasAdmin,
	}
	// The language switch comes back to this address, whichever form was posted.
	address := &url.URL{Path: web.SignInPath}
	if form.Next != "" {
		address.RawQuery = url.Values{"next": {form.Next}}.Encode()
	}
	web.RetryAfter(w.Header(), refusal)
	return web.RenderStatus(w, r.WithContext(ui.WithURL(r.Context(), address)), web.Status(refusal), signin.Page(form))
}
