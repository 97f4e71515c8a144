package handlers

import (
	"net/http"

	"surtido/views/signin"
	"surtido/web"
)

// signedOut is in the sign-in page's query after signing out.
const signedOut = "signed_out"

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
