package handlers

import (
	"net/http"

	"surtido/store/accounts"
	"surtido/store/model"
	"surtido/web"
)

func (s *screens) giveChallenge(w http.ResponseWriter, r *http.Request) error {
	challenge, err := s.store.Accounts.Challenge(r.Context())
	if err != nil {
		return err
	}
	return web.RenderJSON(w, map[string]string{"challenge": challenge})
}

// renewSession answers a page's script, with 401 if the session has ended.
func (s *screens) renewSession(w http.ResponseWriter, r *http.Request) error {
	session, err := s.store.Accounts.Renew(r.Context(), web.Standing(r), s.gateway.Client(r))
	if model.IsKind(err, model.KindUnauthenticated) {
		w.WriteHeader(http.StatusUnauthorized)
		return nil
	}
	if err != nil {
		return err
	}
	if err := s.gateway.GiveCookie(w, r, session); err != nil {
		return err
	}
	return web.RenderJSON(w, map[string]int64{"renew_in": accounts.RenewalInterval.Milliseconds()})
}
