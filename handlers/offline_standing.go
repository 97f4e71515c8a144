package handlers

import (
	"net/http"

	"surtido/store/accounts"
	"surtido/views/ui"
	"surtido/web"
)

// showStanding tells a phone who is signed in, and whose data it must no longer keep. It needs no session,
// because those users have none.
func (s *screens) showStanding(w http.ResponseWriter, r *http.Request) error {
	departed, err := s.store.Accounts.Departed(r.Context(), s.gateway.Client(r))
	if err != nil {
		return err
	}
	step := web.Standing(r).Step
	return web.RenderJSON(w, struct {
		SignedIn bool       `json:"signedIn"`
		Renew    bool       `json:"renew"`
		User     *ui.Seller `json:"user,omitempty"`
		Ended    []int64    `json:"ended"`
		Revoked  []int64    `json:"revoked"`
	}{step == accounts.StepNone, step == accounts.StepRenew, ui.SellerOf(r.Context()), departed.Ended, departed.Revoked})
}
