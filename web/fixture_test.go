package web

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"surtido/internal/testenv"
	"surtido/store"
	"surtido/store/accounts"
	"surtido/store/catalog"
	"surtido/store/model"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// fixture is a gateway with a test's own routes, and the users vendor and manager.
// Its bus tells only what the test makes it tell, like a Redis that has lost everything else.
type fixture struct {
	*Gateway
	t      *testing.T
	store  *store.Store
	server *httptest.Server

	publish func([]string)
	revoked sync.Map

	mu  sync.Mutex
	log bytes.Buffer
}

func newFixture(t *testing.T, routes ...Route) *fixture {
	t.Helper()
	s, err := store.Open(t.Context(), testenv.Database(t), store.ForRealData)
	check(t, err)
	t.Cleanup(s.Close)
	_, err = s.Accounts.SaveUsers(t.Context(), catalog.Batch{Actor: model.System}, []accounts.UserChange{
		{Login: "vendor", Name: "V", Role: model.RoleVendor}, {Login: "manager", Name: "M", Role: model.RoleManager},
	})
	check(t, err)
	f := &fixture{t: t, store: s}
	f.Gateway = NewGateway(Options{Store: s, Bus: f, Logger: slog.New(slog.NewTextHandler(f, nil))})
	f.Add(routes...)
	f.server = httptest.NewServer(f)
	t.Cleanup(f.server.Close)
	t.Cleanup(f.Close)
	return f
}

func (f *fixture) Subscribe(publish func([]string)) { f.publish = publish }

func (f *fixture) Revoked(_ context.Context, id int64) bool {
	_, revoked := f.revoked.Load(id)
	return revoked
}

func (f *fixture) Write(line []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.log.Write(line)
}

func (f *fixture) logged() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.log.String()
}

// signIn returns the Cookie header of a new session.
func (f *fixture) signIn(login string) (string, model.Actor) {
	f.t.Helper()
	answer := httptest.NewRecorder()
	actor, err := f.SignIn(answer, httptest.NewRequest(http.MethodPost, f.server.URL, nil), func(client accounts.Client) (accounts.Session, error) {
		return f.store.Accounts.OpenSession(f.t.Context(), model.System, login, client)
	})
	check(f.t, err)
	cookie, err := http.ParseSetCookie(answer.Header().Get("Set-Cookie"))
	check(f.t, err)
	return cookie.Name + "=" + cookie.Value, actor
}

// do takes headers as names and values, in turn.
func (f *fixture) do(method, path string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, f.server.URL+path, body)
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	answer := httptest.NewRecorder()
	f.ServeHTTP(answer, request)
	return answer
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func nothing(http.ResponseWriter, *http.Request) error { return nil }
