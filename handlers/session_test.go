package handlers_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/a-h/templ"
	"github.com/gorilla/websocket"

	"surtido/handlers/handlerstest"
	"surtido/store"
	"surtido/store/model"
	"surtido/store/storetest"
	"surtido/views/ui"
	"surtido/web"
)

const password = "una clave larga"

func withPassword(t *testing.T, login string) *handlerstest.Server {
	t.Helper()
	t.Parallel()
	s := handlerstest.Start(t)
	s.Must(s.Accounts.SetPassword(t.Context(), model.System, login, password))
	return s
}

func wantRedirect(t *testing.T, answer handlerstest.Answer, path string) {
	t.Helper()
	if got := answer.Want(http.StatusSeeOther).Redirect(); got != path {
		t.Errorf("sent to %q, want %q", got, path)
	}
}

func TestSignInAndOut(t *testing.T) {
	s := withPassword(t, "vendor")
	home := ui.Home(model.Actor{Role: model.RoleVendor})
	wantRedirect(t, s.Anonymous().Get("/"), "/login")
	s.Anonymous().Post("/login", "login", "<vendor>\xff", "password", password, "next", "/orders").
		Want(http.StatusUnauthorized, "The login or the password is wrong", `value="<vendor>`, `value="/orders"`)

	answer := s.Anonymous().Post("/login", "login", "vendor", "password", password)
	wantRedirect(t, answer, home)
	first := s.Anonymous().WithCookies(answer.Header)
	wantRedirect(t, first.Get("/"), home)
	wantRedirect(t, first.Get("/login"), home)

	second := s.Anonymous().WithCookies(first.Post("/login", "login", "vendor", "password", password).Header)
	wantRedirect(t, first.Get("/"), "/login")
	second.Get("/logout").Want(http.StatusOK, "You are signed in as Vendor")
	s.Anonymous().Get(second.Post("/logout").Redirect()).Want(http.StatusOK, "You have signed out")
	wantRedirect(t, second.Get("/"), "/login")
}

func TestRedirectsStayOnTheSite(t *testing.T) {
	s := withPassword(t, "viewer")
	wantRedirect(t, s.Anonymous().Post("/login", "login", "viewer", "password", password, "next", "/orders?status=ready"), "/orders?status=ready")
	for _, next := range []string{"https://other.test", "//other.test", `/\other.test`, "/\t/other.test"} {
		wantRedirect(t, s.Anonymous().Post("/login", "login", "viewer", "password", password, "next", next), ui.Home(model.Actor{Role: model.RoleViewer}))
		wantRedirect(t, s.Anonymous().Post("/language", "lang", "en", "next", next), "/")
	}
}

func TestCookiesAreSecureExceptOverPlainLoopback(t *testing.T) {
	s := withPassword(t, "vendor")
	elsewhere := s.Anonymous().With("Host", "surtido.test")
	for client, secure := range map[*handlerstest.Client]bool{
		s.Anonymous(): false, s.Anonymous().With("X-Forwarded-Proto", "https"): true, elsewhere: true,
	} {
		answer := client.Post("/login", "login", "vendor", "password", password)
		cookies := (&http.Response{Header: answer.Header}).Cookies()
		if len(cookies) != 2 {
			t.Fatalf("got %v", cookies)
		}
		for _, cookie := range cookies {
			if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || cookie.Secure != secure || strings.HasPrefix(cookie.Name, "__Host-") != secure {
				t.Errorf("got %s, want Secure %v", cookie, secure)
			}
			if s.Number(`SELECT count(*) FROM session_cookies WHERE token_hash = $1`, cookie.Value) != 0 {
				t.Error("the cookie is stored as it is")
			}
		}
		client.WithCookies(answer.Header).Get("/logout").Want(http.StatusOK)
	}
	elsewhere.With("Origin", "http://surtido.test").Post("/login", "login", "vendor", "password", password).
		Want(http.StatusUnprocessableEntity, "needs HTTPS")
}

func TestAThrottledLoginStillOpensFromItsOwnBrowser(t *testing.T) {
	s := withPassword(t, "vendor")
	phone := s.Anonymous().WithCookies(s.Anonymous().Post("/login", "login", "vendor", "password", password).Header)
	phone.Post("/logout")
	guess := func() handlerstest.Answer {
		return s.Anonymous().Post("/login", "login", "vendor", "password", "guess")
	}
	answer := guess()
	for tries := 1; answer.Status == http.StatusUnauthorized && tries < 20; tries++ {
		answer = guess()
	}
	if answer.Want(http.StatusTooManyRequests, "Too many failed attempts").Header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	phone.Post("/login", "login", "vendor", "password", password).Want(http.StatusSeeOther)
}

func TestLanguageFollowsTheBrowserUntilChosen(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	s.Anonymous().With("Accept-Language", "").Get("/login").Want(http.StatusOK, `lang="es"`, "Contraseña")
	english := s.Anonymous().With("Accept-Language", "fr, en-GB;q=0.8")
	english.Get("/login").Want(http.StatusOK, "Password")
	chosen := english.Post("/language", "lang", "es", "next", "/login")
	wantRedirect(t, chosen, "/login")
	english.WithCookies(chosen.Header).Get("/login").Want(http.StatusOK, "Contraseña")
}

func TestASocketSpeaksItsPagesLanguage(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	vendor := s.SignIn("vendor")
	page := fmt.Sprintf("/orders/%d", s.Place(vendor.Actor, "T1", storetest.Units("A", 1)).ID)
	vendor.Get(page).Want(http.StatusOK, page+"/live?lang=en")
	vendor.With("Accept-Language", "").Watch(page + "/live?lang=en").Until("Being prepared")
	vendor.Watch(page + "/live?lang=es").Until("En preparación")
}

func TestAFirstStartExplainsHowToCreateTheAdministrator(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	s.Anonymous().Get("/login").Want(http.StatusOK, "surtido user add")
	s.Must(s.Accounts.SetPassword(t.Context(), model.System, "admin", password))
	if page := s.Anonymous().Get("/login").Body; strings.Contains(page, "surtido user add") || strings.Contains(page, `name="role"`) {
		t.Error("the page offers more than a password")
	}
	s.Anonymous().Post("/login/demo", "role", "admin").Want(http.StatusNotFound)
}

func TestTheDemoSignsInWithOneClickOnLoopbackOnly(t *testing.T) {
	t.Parallel()
	company := storetest.Open(t)
	company.Exec(`UPDATE installation SET demo = true`)
	demo, err := store.Open(t.Context(), company.URL, store.ForDemo)
	company.Must(err)
	t.Cleanup(demo.Close)
	company.Store = demo
	s := handlerstest.Serve(t, company)

	for _, role := range model.Roles {
		s.Anonymous().Get("/login").Want(http.StatusOK, `name="role" value="`+string(role)+`"`)
		answer := s.Anonymous().Post("/login/demo", "role", string(role))
		wantRedirect(t, s.Anonymous().WithCookies(answer.Header).Get("/"), ui.Home(model.Actor{Role: role}))
	}
	s.Anonymous().Post("/login/demo", "role", "system").Want(http.StatusNotFound)
	for host, status := range map[string]int{"localhost:1": 303, "[::1]:1": 303, "other.test": 403, "localhost.other.test": 403, "127.0.0.1.other.test": 403} {
		s.Anonymous().With("Host", host).Post("/login/demo", "role", "admin").Want(status)
	}
}

func TestADisabledUserIsShutOutOfEveryMachine(t *testing.T) {
	t.Parallel()
	far := handlerstest.Start(t)
	far.Gateway.Add(web.Socket("GET /test/live", model.OwnAccount, func(*http.Request) (web.Feed, error) {
		return web.Feed{Render: func(context.Context) (templ.Component, error) { return templ.Raw("here"), nil }}, nil
	}))
	near := handlerstest.Serve(t, far.Company)
	browsers := []*handlerstest.Client{near.SignIn("vendor"), far.SignIn("vendor")}
	socket := browsers[0].At(far).Watch("/test/live")
	socket.Until("here")

	near.Must(near.Accounts.SetDisabled(t.Context(), near.As("admin"), "vendor", true))
	for _, browser := range browsers {
		browser.With("Idempotency-Key", "k").JSON(http.MethodPost, "/api/v1/orders", `{"shop": "T1", "lines": [{"sku": "A", "units": 1}]}`).
			Want(http.StatusUnauthorized)
	}
	if code := socket.Closed(); code != websocket.ClosePolicyViolation {
		t.Errorf("the socket closed with %d", code)
	}
	if written := near.Number(`SELECT count(*) FROM journal WHERE actor_id = $1`, browsers[0].Actor.ID); written != 0 {
		t.Errorf("%d writes", written)
	}
}

func TestALapsedCookieOpensNothingUntilItProvesItsKey(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	vendor := s.SignIn("vendor")
	live := fmt.Sprintf("/orders/%d/live", s.Place(vendor.Actor, "T1", storetest.Units("A", 1)).ID)
	socket := vendor.Watch(live)
	s.Exec(`UPDATE sessions SET device = 'a key', renewed_at = now() - interval '16 minutes'`)

	if code := socket.Closed(); code != websocket.CloseServiceRestart {
		t.Errorf("the socket closed with %d, and should be told to come back", code)
	}
	if _, status := vendor.With("Origin", s.Origin).Dial(live); status != http.StatusUnauthorized {
		t.Errorf("a new socket got %d", status)
	}
	vendor.Get("/api/v1/orders").Want(http.StatusUnauthorized)
	vendor.Get(vendor.Get("/orders").Want(http.StatusSeeOther).Redirect()).Want(http.StatusOK, `data-renews-for="/orders"`)

	vendor.Post("/login/renewal").Want(http.StatusUnauthorized)
	vendor.Get("/login").Want(http.StatusOK, `name="password"`)
	if raised := s.Number(`SELECT count(*) FROM alerts WHERE kind = 'stolen_cookie'`); raised != 1 {
		t.Errorf("%d alerts", raised)
	}
}
