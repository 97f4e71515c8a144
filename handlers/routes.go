package handlers

import (
	"net/http"

	"surtido/handlers/api"
	"surtido/static"
	"surtido/store/model"
	"surtido/web"
)

// routes is every address that Surtido answers, with what it demands of the caller.
func (s *screens) routes() []web.Route {
	return append(api.Routes(s.store),
		web.PublicPlain("GET /healthz", http.HandlerFunc(web.Alive)),
		web.PublicPlain("GET /readyz", http.HandlerFunc(s.gateway.Ready)),
		web.PublicPlain("GET "+static.Prefix, static.Handler()),

		web.Handle("GET /{$}", model.OwnAccount, s.goHome),
		web.Handle("POST /language", web.Public, s.chooseLanguage),
		web.Handle("GET /login", web.Public, s.showSignIn),
		web.Handle("POST /login", web.Public, s.signIn),
		web.Handle("POST /login/demo", web.Public, s.signInToDemo),
		web.Handle("GET /logout", model.OwnAccount, s.showSignOut),
		web.Handle("POST /logout", web.Public, s.signOut),
	)
}
