package handlers

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/a-h/templ"

	"surtido/internal/tryit"
	"surtido/store/model"
	experiments "surtido/views/tryit"
	"surtido/views/ui"
	"surtido/web"
)

type tryItPage struct{ lab *tryit.Lab }

// WithTryIt adds the demo's page of experiments, and has other pages link to it.
// It is an admin's, because the experiments create users.
func WithTryIt(gateway *web.Gateway, lab *tryit.Lab) http.Handler {
	page := tryItPage{lab}
	gateway.Add(
		web.Handle("GET "+ui.TryItPath, model.ManageUsers, page.show),
		web.Socket("GET "+ui.TryItPath+"/live", model.ManageUsers, page.follow),
		web.Handle("POST "+ui.TryItPath+"/{experiment}", model.ManageUsers, page.start),
	)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		gateway.ServeHTTP(w, r.WithContext(ui.WithTryIt(r.Context())))
	})
}

func (p tryItPage) show(w http.ResponseWriter, r *http.Request) error {
	return web.Render(w, r, experiments.Page(p.lab.Outcomes()))
}

func (p tryItPage) follow(*http.Request) (web.Feed, error) {
	return web.Feed{Every: 250 * time.Millisecond, Render: func(context.Context) (templ.Component, error) {
		return experiments.Cards(p.lab.Outcomes()), nil
	}}, nil
}

func (p tryItPage) start(w http.ResponseWriter, r *http.Request) error {
	// The address that we listen on, and not the Host header, which is the caller's to choose.
	listening := r.Context().Value(http.LocalAddrContextKey).(net.Addr)
	if err := p.lab.Start(tryit.Experiment(r.PathValue("experiment")), listening.String()); err != nil {
		return err
	}
	return web.Redirect(w, r, ui.TryItPath+"#"+r.PathValue("experiment"))
}
