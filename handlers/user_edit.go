package handlers

import (
	"net/http"

	"surtido/store/accounts"
	"surtido/views/users"
	"surtido/web"
)

// withUser gives a handler the user that the path names.
func (s *screens) withUser(handle func(http.ResponseWriter, *http.Request, accounts.Profile) error) web.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		id, err := web.PathID(r, "user")
		if err != nil {
			return err
		}
		user, err := s.store.Accounts.Profile(r.Context(), web.Actor(r), id)
		if err != nil {
			return err
		}
		return handle(w, r, user)
	}
}

func (s *screens) showUser(w http.ResponseWriter, r *http.Request, user accounts.Profile) error {
	return s.renderAccount(w, r, user.ID, users.Account{})
}

func (s *screens) editUser(w http.ResponseWriter, r *http.Request, user accounts.Profile) error {
	version, err := web.FormInt(r, "version")
	if err != nil {
		return err
	}
	typed := userChangeOf(r, user.Login)
	typed.Version = int(version)
	if err := s.store.Accounts.EditUser(r.Context(), web.Actor(r), typed); err != nil {
		return s.renderAccount(w, r, user.ID, users.Account{Typed: typed, Refusal: err})
	}
	return web.Redirect(w, r, users.Path(user.ID)+"?saved=yes")
}

func (s *screens) setUserDisabled(disabled bool) web.Handler {
	return s.withUser(func(w http.ResponseWriter, r *http.Request, user accounts.Profile) error {
		if err := s.store.Accounts.SetDisabled(r.Context(), web.Actor(r), user.Login, disabled); err != nil {
			return s.renderAccount(w, r, user.ID, users.Account{Refusal: err})
		}
		return web.Redirect(w, r, users.Path(user.ID))
	})
}

func (s *screens) resetUserSecondFactor(w http.ResponseWriter, r *http.Request, user accounts.Profile) error {
	if err := s.store.Accounts.ResetSecondFactor(r.Context(), web.Actor(r), user.Login); err != nil {
		return err
	}
	return web.Redirect(w, r, users.Path(user.ID)+"?saved=yes")
}

// renderAccount completes account with the user as they are now. What was typed stays, unless it was typed over an older version.
func (s *screens) renderAccount(w http.ResponseWriter, r *http.Request, id int64, account users.Account) (err error) {
	actor := web.Actor(r)
	if account.Profile, err = s.store.Accounts.Profile(r.Context(), actor, id); err != nil {
		return err
	}
	if account.Tokens, err = s.store.Accounts.Tokens(r.Context(), actor, id); err != nil {
		return err
	}
	if account.Typed.Version != account.Version {
		account.Typed = users.ChangeOf(account.Profile)
	}
	return web.RenderForm(w, r, account.Refusal, users.User(account))
}
