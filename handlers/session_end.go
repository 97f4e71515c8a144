package handlers

import (
	"net/http"

	"surtido/views/signin"
	"surtido/web"
)

// In the sign-in page's query, these say why the session ended.
const (
	signedOut       = "signed_out"
	passwordChanged = "password_changed"
)

// showSignOut asks first, since following a link must change nothing.
func (s *screens) showSignOut(w http.ResponseWriter, r *http.Request) error {
	return web.Render(w, r, signin.SignOut(web.Actor(r)))
}

func (s *screens) signOut(w http.ResponseWriter, r *http.Request) error {
	if err := s.gateway.SignOut(w, r); err != nil {
		return err
	}
	return web.Redirect(w, r, web.SignInPath+"?"+signedOut)
}
