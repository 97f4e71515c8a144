package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/a-h/templ"
	"pgregory.net/rapid"

	"surtido/store/model"
)

func TestARouteNeedsAPermission(t *testing.T) {
	t.Parallel()
	defer func() {
		if recover() == nil {
			t.Error("a route was made without one")
		}
	}()
	Handle("GET /x", "", nothing)
}

func TestEachErrorHasItsStatusAndInternalsStayInTheLog(t *testing.T) {
	t.Parallel()
	const secret = "relation orders is broken"
	failing := func(err error) Handler { return func(http.ResponseWriter, *http.Request) error { return err } }
	halfAPage := templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		_, _ = io.WriteString(w, secret)
		return errors.New(secret)
	})
	cases := []struct {
		handler    Handler
		status     int
		retryAfter string
	}{
		{failing(model.Invalid("error.not_found")), 422, ""},
		{failing(model.NotFound("error.not_found")), 404, ""},
		{failing(model.Conflict("error.not_found")), 409, ""},
		{failing(model.Forbidden("error.forbidden")), 403, ""},
		{failing(model.Throttled("accounts.throttled", "Seconds", 42)), 429, "42"},
		{failing(TooLarge(1024)), 413, ""},
		{failing(fmt.Errorf("%w: %s", model.Unavailable("error.unavailable"), secret)), 503, "1"},
		{func(_ http.ResponseWriter, r *http.Request) error { <-r.Context().Done(); return r.Context().Err() }, 503, "1"},
		{failing(errors.New(secret)), 500, ""},
		{func(http.ResponseWriter, *http.Request) error { panic(secret) }, 500, ""},
		{func(w http.ResponseWriter, r *http.Request) error { return Render(w, r, halfAPage) }, 500, ""},
	}
	f := newFixture(t)
	for i, c := range cases {
		page, call := fmt.Sprint("/", i), fmt.Sprint("/api/", i)
		timeout := DefaultTimeout
		if c.status == http.StatusServiceUnavailable {
			timeout = time.Millisecond
		}
		f.Add(Handle("GET "+page, Public, c.handler).Limited(0, timeout), newRoute(KindAPI, "GET "+call, Public, c.handler).Limited(0, timeout))
		for marker, answer := range map[string]*httptest.ResponseRecorder{
			"<!doctype html>": f.do("GET", page, nil),
			"<hx-partial":     f.do("GET", page, nil, "HX-Request", "true"),
			`{"title":`:       f.do("GET", call, nil),
		} {
			body := answer.Body.String()
			if answer.Code != c.status || answer.Header().Get("Retry-After") != c.retryAfter || !strings.HasPrefix(body, marker) || strings.Contains(body, secret) {
				t.Errorf("case %d: %d %v %.200s", i, answer.Code, answer.Header(), body)
			}
		}
	}
	if got := strings.Count(f.logged(), secret); got != 4*3 {
		t.Errorf("the cause was logged %d times", got)
	}
}

func TestAnAnswerThatFailsHalfwayIsCutOff(t *testing.T) {
	t.Parallel()
	f := newFixture(t, Handle("GET /export", Public, func(w http.ResponseWriter, _ *http.Request) error {
		_, _ = w.Write(make([]byte, 100_000))
		return errors.New("the rest is missing")
	}))
	answer, err := f.server.Client().Get(f.server.URL + "/export")
	check(t, err)
	defer answer.Body.Close()
	if _, err := io.ReadAll(answer.Body); err == nil {
		t.Error("half a file looked whole")
	}
}

func TestBodiesAreLimitedAndFormsChecked(t *testing.T) {
	t.Parallel()
	f := newFixture(t, Handle("POST /form", Public, func(_ http.ResponseWriter, r *http.Request) error {
		_, err := FormInt(r, "n")
		return err
	}))
	huge := "a=" + strings.Repeat("x", DefaultMaxBody)
	for body, want := range map[io.Reader]int{
		strings.NewReader("n=+12+"):                 200,
		strings.NewReader("n="):                     200,
		strings.NewReader("n=-1"):                   422,
		strings.NewReader("n=1.5"):                  422,
		strings.NewReader("n=%00%ff"):               422,
		strings.NewReader("n=99999999999999999999"): 422,
		strings.NewReader("a=%zz"):                  422,
		strings.NewReader(huge):                     413,
		io.MultiReader(strings.NewReader(huge)):     413, // of unknown length
	} {
		if got := f.do("POST", "/form", body, "Content-Type", "application/x-www-form-urlencoded").Code; got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestOverloadIsRefusedButProbesAnswer(t *testing.T) {
	t.Parallel()
	f := newFixture(t, Handle("GET /page", Public, nothing))
	f.Add(PublicPlain("GET /readyz", http.HandlerFunc(f.Ready)))
	f.inFlight.Store(maxInFlight)
	if page, ready := f.do("GET", "/page", nil).Code, f.do("GET", "/readyz", nil).Code; page != 503 || ready != 200 {
		t.Errorf("got %d and %d", page, ready)
	}
	f.inFlight.Add(-1)
	f.Close()
	if page, ready := f.do("GET", "/page", nil).Code, f.do("GET", "/readyz", nil).Code; page != 200 || ready != 503 {
		t.Errorf("while stopping, got %d and %d", page, ready)
	}
}

func TestUnknownAddressesAndMethods(t *testing.T) {
	t.Parallel()
	f := newFixture(t, Handle("POST /form", Public, nothing))
	if answer := f.do("GET", "/form", nil); answer.Code != 405 || answer.Header().Get("Allow") != "POST" {
		t.Errorf("got %d %v", answer.Code, answer.Header())
	}
	for path, contentType := range map[string]string{"/none": "text/html; charset=utf-8", "/api/v1/none": problemType} {
		answer := f.do("GET", path, nil)
		header := answer.Header()
		if answer.Code != 404 || header.Get("Content-Type") != contentType || header.Get("Cache-Control") != "no-store" ||
			!strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'self';") {
			t.Errorf("%s: %d %v", path, answer.Code, header)
		}
	}
}

func TestTheRevocationListRefusesAndTheRowAdmits(t *testing.T) {
	t.Parallel()
	f := newFixture(t, Handle("GET /page", model.OwnAccount, nothing))
	listed, first := f.signIn("vendor")
	ended, second := f.signIn("vendor")
	live, _ := f.signIn("vendor")
	f.revoked.Store(first.SessionID, true)
	check(t, f.store.Accounts.SignOut(t.Context(), second))
	for cookie, want := range map[string]int{listed: 303, ended: 303, live + "x": 303, live: 200} {
		if got := f.do("GET", "/page", nil, "Cookie", cookie).Code; got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestARequestInFlightCannotReviveASession(t *testing.T) {
	t.Parallel()
	admitted, release := make(chan struct{}), make(chan struct{})
	f := newFixture(t, Handle("GET /page", model.OwnAccount, nothing), Handle("GET /slow", model.OwnAccount, func(http.ResponseWriter, *http.Request) error {
		close(admitted)
		<-release
		return nil
	}))
	f.Add(Handle("POST /logout", Public, f.SignOut))
	cookie, _ := f.signIn("vendor")
	slow := make(chan *httptest.ResponseRecorder)
	go func() { slow <- f.do("GET", "/slow", nil, "Cookie", cookie) }()
	<-admitted
	f.do("POST", "/logout", nil, "Cookie", cookie)
	close(release)
	if written := (<-slow).Header().Get("Set-Cookie"); written != "" {
		t.Errorf("the slow request set %s", written)
	}
	if got := f.do("GET", "/page", nil, "Cookie", cookie).Code; got != http.StatusSeeOther {
		t.Errorf("got %d", got)
	}
}

func TestTheWholePageGoesToSignIn(t *testing.T) {
	t.Parallel()
	f := newFixture(t, Handle("GET /cart", model.OwnAccount, nothing), Handle("POST /line", model.OwnAccount, nothing))
	page, want := f.server.URL+"/cart?q=caf%C3%A9", "/login?next=%2Fcart%3Fq%3Dcaf%25C3%25A9"
	for _, answer := range []*httptest.ResponseRecorder{f.do("GET", "/cart?q=caf%C3%A9", nil), f.do("POST", "/line", nil, "Referer", page)} {
		if answer.Code != 303 || answer.Header().Get("Location") != want {
			t.Errorf("got %d %v", answer.Code, answer.Header())
		}
	}
	answer := f.do("POST", "/line", nil, "HX-Request", "true", "HX-Current-URL", page)
	if answer.Code != 401 || answer.Header().Get("HX-Redirect") != want || answer.Header().Get("Location") != "" {
		t.Errorf("got %d %v", answer.Code, answer.Header())
	}
}

func TestLocalPathNeverLeavesTheSite(t *testing.T) {
	t.Parallel()
	if got := LocalPath("/orders?shop=A%201", "/"); got != "/orders?shop=A%201" {
		t.Errorf("got %q", got)
	}
	asBrowsersRead := strings.NewReplacer("\\", "/", "\t", "", "\n", "", "\r", "")
	pieces := rapid.SampledFrom([]string{"/", "/", "\\", "\t", "\n", " ", ".", "https:", "other.test", "@", "?"})
	rapid.Check(t, func(r *rapid.T) {
		path := LocalPath(strings.Join(rapid.SliceOfN(pieces, 0, 5).Draw(r, "pieces"), ""), "/")
		read := asBrowsersRead.Replace(path)
		if target, err := (&url.URL{Scheme: "http", Host: "here.test"}).Parse(read); err != nil || target.Host != "here.test" || strings.HasPrefix(read, "//") {
			r.Fatalf("%q leads to %v (%v)", path, target, err)
		}
	})
}

func TestOnlyTrustedProxiesNameTheClient(t *testing.T) {
	t.Parallel()
	proxies := []netip.Prefix{netip.MustParsePrefix("10.0.0.0/8")}
	for _, c := range []struct{ peer, forwarded, want string }{
		{"192.0.2.1:1", "198.51.100.1", "192.0.2.1"},
		{"10.0.0.1:1", "203.0.113.9, 198.51.100.1, 10.0.0.2", "198.51.100.1"},
		{"[::ffff:10.0.0.1]:1", "2001:db8::1", "2001:db8::1"},
		{"10.0.0.1:1", "unknown", "10.0.0.1"},
	} {
		request := &http.Request{RemoteAddr: c.peer, Header: http.Header{"X-Forwarded-For": {c.forwarded}}}
		if got := addressOf(request, proxies).String(); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}
