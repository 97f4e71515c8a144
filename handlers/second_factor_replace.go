package handlers

import (
	"net/http"

	"surtido/views/account"
	"surtido/web"
)

func (s *screens) showSecondFactor(w http.ResponseWriter, r *http.Request) error {
	return s.renderSecondFactor(w, r, nil)
}

func (s *screens) replaceSecondFactor(w http.ResponseWriter, r *http.Request) error {
	if err := s.store.Accounts.ReplaceSecondFactor(r.Context(), web.Actor(r), r.PostFormValue("password"), s.gateway.Client(r)); err != nil {
		return s.renderSecondFactor(w, r, err)
	}
	return web.Redirect(w, r, web.SignInPath+"?"+signedOut)
}

func (s *screens) renderSecondFactor(w http.ResponseWriter, r *http.Request, refusal error) error {
	left, isSetUp, err := s.store.Accounts.RecoveryCodesLeft(r.Context(), web.Actor(r))
	if err != nil {
		return err
	}
	return web.RenderForm(w, r, refusal, account.SecondFactor(isSetUp, left, refusal))
}
