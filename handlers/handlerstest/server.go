// Package handlerstest serves the whole site on a store of its own, and uses it over HTTP as any role.
package handlerstest

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"surtido/handlers"
	"surtido/internal/bus"
	"surtido/internal/testenv"
	"surtido/store/accounts"
	"surtido/store/model"
	"surtido/store/storetest"
	"surtido/web"
)

// Server is the site over a storetest.Company, with a real bus and no workers: call Drain to move orders on.
type Server struct {
	*storetest.Company
	Gateway *web.Gateway
	Origin  string // http://127.0.0.1:port

	t      testing.TB
	server *httptest.Server
}

// Start makes a Server that lasts as long as the test.
func Start(t testing.TB) *Server {
	t.Helper()
	return Serve(t, storetest.Open(t))
}

// Serve is Start for a company that exists. Two servers of one company are like two machines.
func Serve(t testing.TB, company *storetest.Company) *Server {
	t.Helper()
	events, err := bus.Open(testenv.Redis(t), company.Installation.ID)
	company.Must(err)
	t.Cleanup(events.Close)
	company.SetBus(events)

	s := &Server{Company: company, t: t}
	s.Gateway = handlers.New(web.Options{Store: company.Store, Bus: events, Logger: testenv.Logger(t)})
	s.server = httptest.NewServer(s.Gateway)
	s.Origin = s.server.URL
	t.Cleanup(s.server.Close)
	t.Cleanup(s.Gateway.Close)
	return s
}

// Anonymous is a client with no session, that asks for English.
func (s *Server) Anonymous() *Client {
	return &Client{server: s, header: http.Header{"Accept-Language": {"en"}}}
}

// SignIn is a browser with a new session of that user. It needs no password.
func (s *Server) SignIn(login string) *Client {
	s.t.Helper()
	recorder := httptest.NewRecorder()
	actor, err := s.Gateway.SignIn(recorder, httptest.NewRequest(http.MethodPost, s.Origin, nil), func(client accounts.Client) (accounts.Session, error) {
		return s.Accounts.OpenSession(s.t.Context(), model.System, login, client)
	})
	s.Must(err)
	client := s.Anonymous().WithCookies(recorder.Header())
	client.Actor = actor
	return client
}

// WithToken is a program with a new API token of that user.
func (s *Server) WithToken(login string) *Client {
	s.t.Helper()
	token, err := s.Accounts.CreateToken(s.t.Context(), model.System, login, "")
	s.Must(err)
	client := s.Anonymous().With("Authorization", "Bearer "+token)
	client.Actor, err = s.Accounts.AdmitToken(s.t.Context(), token)
	s.Must(err)
	return client
}
