package handlers

import (
	"net/http"

	"surtido/store/accounts"
	"surtido/store/model"
	"surtido/views/users"
	"surtido/web"
)

func (s *screens) listUsers(w http.ResponseWriter, r *http.Request) error {
	after, err := web.PageKey(r, "after")
	if err != nil {
		return err
	}
	page, err := s.store.Accounts.Users(r.Context(), web.Actor(r), userListQuery(r, after))
	if err != nil {
		return err
	}
	if web.IsFragment(r) {
		return web.Render(w, r, users.Results(page.Users, web.FormatPageKey(page.Next)))
	}
	return web.Render(w, r, users.List(page.Users, web.FormatPageKey(page.Next)))
}

func (s *screens) exportUsers(w http.ResponseWriter, r *http.Request) error {
	return exportPages(w, r, users.ListSheet(), func(key int64) ([]accounts.Profile, int64, error) {
		page, err := s.store.Accounts.Users(r.Context(), web.Actor(r), userListQuery(r, key))
		return page.Users, page.Next, err
	})
}

func userListQuery(r *http.Request, after int64) accounts.UserQuery {
	return accounts.UserQuery{
		Text: r.FormValue("q"), Role: model.Role(r.FormValue("role")), Country: r.FormValue("country"),
		State: accounts.UserState(r.FormValue("state")), After: after,
	}
}
