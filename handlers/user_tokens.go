package handlers

import (
	"net/http"

	"surtido/store/accounts"
	"surtido/views/users"
	"surtido/web"
)

func (s *screens) createToken(w http.ResponseWriter, r *http.Request, user accounts.Profile) error {
	token, err := s.store.Accounts.CreateToken(r.Context(), web.Actor(r), user.Login, web.FormText(r, "label"))
	return s.renderAccount(w, r, user.ID, users.Account{NewToken: token, Refusal: err})
}

func (s *screens) revokeToken(w http.ResponseWriter, r *http.Request, user accounts.Profile) error {
	id, err := web.PathID(r, "token")
	if err != nil {
		return err
	}
	if err := s.store.Accounts.RevokeToken(r.Context(), web.Actor(r), user.ID, id); err != nil {
		return err
	}
	return web.Redirect(w, r, users.Path(user.ID))
}
