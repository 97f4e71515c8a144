package handlers

import (
	"net/http"

	"surtido/store/accounts"
	"surtido/store/model"
	"surtido/views/users"
	"surtido/web"
)

func (s *screens) issueCode(w http.ResponseWriter, r *http.Request, user accounts.Profile) error {
	codes, err := s.store.Accounts.IssueCodes(r.Context(), web.Actor(r), []string{user.Login})
	if err != nil {
		return err
	}
	return web.Render(w, r, users.Code(handoverOf(r, user.Country, users.Path(user.ID), codes...)))
}

func (s *screens) issueSheet(w http.ResponseWriter, r *http.Request) error {
	country := r.PostFormValue("country")
	codes, err := s.store.Accounts.IssueSheet(r.Context(), web.Actor(r), model.Role(r.PostFormValue("role")), country)
	if err != nil {
		return err
	}
	return web.Render(w, r, users.Sheet(handoverOf(r, country, "/users", codes...)))
}

func handoverOf(r *http.Request, country, back string, codes ...accounts.Code) users.Handover {
	return users.Handover{Codes: codes, Country: country, Back: back, Address: func(code string) string { return web.EnrolURL(r, code) }}
}
