package handlers

import (
	"net/http"

	"surtido/views/account"
	"surtido/web"
)

func (s *screens) showPassword(w http.ResponseWriter, r *http.Request) error {
	return web.Render(w, r, account.Password(nil))
}

func (s *screens) changePassword(w http.ResponseWriter, r *http.Request) error {
	err := s.store.Accounts.ChangePassword(r.Context(), web.Actor(r), r.PostFormValue("current"), r.PostFormValue("password"), s.gateway.Client(r))
	if err != nil {
		return web.RenderForm(w, r, err, account.Password(err))
	}
	return web.Redirect(w, r, web.SignInPath+"?"+passwordChanged)
}
