package web

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"testing"
)

func TestBehindAProxyOnlyItIsBelievedAndOthersGetOnlyProbes(t *testing.T) {
	t.Parallel()
	f := newFixture(t, API("GET /call", Public, http.HandlerFunc(Alive)), PublicPlain("GET /probe", http.HandlerFunc(Alive)))
	f.options.TrustedProxies = []netip.Prefix{netip.MustParsePrefix("192.0.2.1/32")}
	for _, c := range []struct {
		peer, path, id string
		status         int
		believed       bool
	}{
		{"192.0.2.1:1", "/call", "from-proxy", http.StatusOK, true},
		{"192.0.2.1:1", "/call", "not an id", http.StatusOK, false},
		{"127.0.0.1:1", "/call", "chosen", http.StatusOK, false},
		{"192.0.2.2:1", "/call", "chosen", http.StatusForbidden, false},
		{"192.0.2.2:1", "/probe", "chosen", http.StatusOK, false},
	} {
		request, answer := httptest.NewRequest(http.MethodGet, c.path, nil), httptest.NewRecorder()
		request.RemoteAddr, request.Header = c.peer, http.Header{requestIDHeader: {c.id}, "X-Forwarded-Proto": {"https"}}
		f.ServeHTTP(answer, request)
		if id := answer.Header().Get(requestIDHeader); answer.Code != c.status || id == "" || (id == c.id) != c.believed {
			t.Errorf("%+v: %d, with the id %q", c, answer.Code, id)
		}
	}
}
