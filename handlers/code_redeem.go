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

func (s *screens) showEnrolment(w http.ResponseWriter, r *http.Request) error {
	return web.Render(w, r, signin.AskCode(signin.Enrolment{}))
}

func (s *screens) checkCode(w http.ResponseWriter, r *http.Request) error {
	form := enrolmentOf(r)
	invitee, err := s.store.Accounts.CheckCode(r.Context(), form.Code, s.gateway.Client(r))
	if form.Error = err; err != nil {
		return web.RenderForm(w, r, err, signin.AskCode(form))
	}
	form.Login, form.Name = invitee.Login, invitee.Name
	return web.Render(w, r, signin.AskPassword(form))
}

func (s *screens) redeemCode(w http.ResponseWriter, r *http.Request) error {
	form := enrolmentOf(r)
	actor, err := s.gateway.SignIn(w, r, func(client accounts.Client) (accounts.Session, error) {
		return s.store.Accounts.RedeemCode(r.Context(), form.Code, r.PostFormValue("password"), client)
	})
	if form.Error = err; err == nil {
		return goOn(w, r, actor)
	}
	page := signin.AskPassword
	if accounts.IsWrongCode(err) {
		page = signin.AskCode
	}
	return web.RenderForm(w, r.WithContext(ui.WithURL(r.Context(), &url.URL{Path: web.EnrolPath})), err, page(form))
}

// enrolmentOf reads the form. Its login and name are only shown again: the code alone says whose account it is.
func enrolmentOf(r *http.Request) signin.Enrolment {
	field := func(name string) string { return model.Clip(r.PostFormValue(name), model.MaxNameLength) }
	return signin.Enrolment{Code: field("code"), Login: field("login"), Name: field("name")}
}
