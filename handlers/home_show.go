package handlers

import (
	"net/http"

	"surtido/views/ui"
	"surtido/web"
)

func (s *screens) goHome(w http.ResponseWriter, r *http.Request) error {
	return web.Redirect(w, r, ui.Home(web.Actor(r)))
}
