package handlers

import (
	"cmp"
	"net/http"
	"net/url"

	"github.com/a-h/templ"

	"surtido/store/accounts"
	"surtido/store/model"
	"surtido/views/signin"
	"surtido/views/ui"
	"surtido/web"
)

// showSignIn asks for whatever the browser lacks to be admitted.
func (s *screens) showSignIn(w http.ResponseWriter, r *http.Request) error {
	switch web.Standing(r).Step {
	case accounts.StepNone:
		return goOn(w, r, web.Actor(r))
	case accounts.StepRenew:
		return renderStep(w, r, nil, signin.Renewal(onwardPath(r, web.Standing(r).Holder)))
	case accounts.StepSecondFactor:
		return s.askSecondFactor(w, r, nil)
	default:
		return s.renderSignIn(w, r, nil)
	}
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
	if err != nil {
		return s.renderSignIn(w, r, err)
	}
	return goOn(w, r, actor)
}

func goOn(w http.ResponseWriter, r *http.Request, actor model.Actor) error {
	return web.Redirect(w, r, onwardPath(r, actor))
}

// onwardPath leads back to the page that asked for a session, or else home.
func onwardPath(r *http.Request, actor model.Actor) string {
	return cmp.Or(nextPath(r), ui.Home(actor))
}

func nextPath(r *http.Request) string { return web.LocalPath(r.FormValue("next"), "") }

func (s *screens) renderSignIn(w http.ResponseWriter, r *http.Request, refusal error) error {
	hasAdmin, err := s.store.Accounts.HasAdmin(r.Context())
	if err != nil {
		return err
	}
	return renderStep(w, r, refusal, signin.Page(signin.Form{
		Login:           model.Clip(r.PostFormValue("login"), model.MaxCodeLength),
		Next:            nextPath(r),
		Error:           refusal,
		SignedOut:       r.URL.Query().Has(signedOut),
		PasswordChanged: r.URL.Query().Has(passwordChanged),
		Demo:            s.store.Installation.Demo,
		NoAdmin:         !hasAdmin,
	}))
}

// renderStep answers with a step of signing in. The language switch comes back to it, whichever form was posted.
func renderStep(w http.ResponseWriter, r *http.Request, refusal error, page templ.Component) error {
	address := &url.URL{Path: web.SignInPath}
	if next := nextPath(r); next != "" {
		address.RawQuery = url.Values{"next": {next}}.Encode()
	}
	return web.RenderForm(w, r.WithContext(ui.WithURL(r.Context(), address)), refusal, page)
}
