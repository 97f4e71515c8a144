package handlers

import (
	"net/http"

	"surtido/store/accounts"
	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/views/users"
	"surtido/web"
)

func (s *screens) showNewUser(w http.ResponseWriter, r *http.Request) error {
	return web.Render(w, r, users.New(accounts.UserChange{}, nil))
}

func (s *screens) addUser(w http.ResponseWriter, r *http.Request) error {
	typed := userChangeOf(r, r.PostFormValue("login"))
	user, err := s.store.Accounts.AddUser(r.Context(), web.Actor(r), typed)
	if err != nil {
		return web.RenderForm(w, r, err, users.New(typed, err))
	}
	return web.Redirect(w, r, users.Path(user.ID))
}

func userChangeOf(r *http.Request, login string) accounts.UserChange {
	field := func(name string) catalog.Optional[string] { return catalog.Set(r.PostFormValue(name)) }
	return accounts.UserChange{
		Login: login, Name: r.PostFormValue("name"), Role: model.Role(r.PostFormValue("role")),
		Country: field("country"), Department: field("department"), Phone: field("phone"), Shop: field("shop"),
	}
}
