package handlers

import (
	"net/http"

	"surtido/store/model"
	"surtido/views/signin"
	"surtido/web"
)

func (s *screens) askSecondFactor(w http.ResponseWriter, r *http.Request, refusal error) error {
	offer, err := s.store.Accounts.OfferSecondFactor(r.Context(), web.Standing(r))
	if err != nil {
		return err
	}
	return renderStep(w, r, refusal, signin.SecondFactor(offer, nextPath(r), refusal))
}

func (s *screens) giveSecondFactor(w http.ResponseWriter, r *http.Request) error {
	session, recoveryCodes, err := s.store.Accounts.GiveSecondFactor(r.Context(), web.Standing(r), r.PostFormValue("code"), s.gateway.Client(r))
	if model.IsKind(err, model.KindUnauthenticated) {
		return web.Redirect(w, r, web.SignInPath)
	}
	if err != nil {
		return s.askSecondFactor(w, r, err)
	}
	if err := s.gateway.GiveCookie(w, r, session); err != nil {
		return err
	}
	if recoveryCodes != nil {
		return renderStep(w, r, nil, signin.RecoveryCodes(recoveryCodes, onwardPath(r, session.Actor)))
	}
	return goOn(w, r, session.Actor)
}
