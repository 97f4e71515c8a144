package handlers

import (
	"net/http"

	"surtido/views/account"
	"surtido/web"
)

func (s *screens) listOwnDevices(w http.ResponseWriter, r *http.Request) error {
	devices, err := s.store.Accounts.Devices(r.Context(), web.Actor(r))
	if err != nil {
		return err
	}
	return web.Render(w, r, account.Devices(devices, r.URL.Query().Has("ended")))
}

func (s *screens) reviewDevice(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "device")
	if err != nil {
		return err
	}
	mine := r.PostFormValue("mine") == "yes"
	if err := s.store.Accounts.ReviewDevice(r.Context(), web.Actor(r), id, mine); err != nil {
		return err
	}
	if mine {
		return web.Redirect(w, r, "/account/devices")
	}
	return web.Redirect(w, r, "/account/devices?ended")
}
