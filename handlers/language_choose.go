package handlers

import (
	"net/http"

	"surtido/views/messages"
	"surtido/web"
)

func (s *screens) chooseLanguage(w http.ResponseWriter, r *http.Request) error {
	web.ChooseLanguage(w, r, messages.Match(r.PostFormValue("lang")))
	return web.Redirect(w, r, r.PostFormValue("next"))
}
