package web

import (
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
)

// isLoopback reports whether a Host header can only mean the client's own machine.
func isLoopback(host string) bool {
	name := strings.ToLower((&url.URL{Host: host}).Hostname())
	address, err := netip.ParseAddr(name)
	return name == "localhost" || err == nil && address.IsLoopback()
}

// isPlainLoopback is the one case in which cookies may travel without TLS. Anyone may claim
// X-Forwarded-Proto, since that can only make them stricter.
func isPlainLoopback(r *http.Request) bool {
	return r.TLS == nil && isLoopback(r.Host) && r.Header.Get("X-Forwarded-Proto") != "https"
}

// isSameOrigin is for a socket's handshake, which http.CrossOriginProtection lets through as a GET.
// A client that names no origin isn't a browser.
func isSameOrigin(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	parsed, err := url.Parse(origin)
	return origin == "" || err == nil && strings.EqualFold(parsed.Host, r.Host)
}

// addressOf is the nearest address on the request's way here that isn't a trusted proxy's.
// Anything before that one in X-Forwarded-For is only the client's word.
func addressOf(r *http.Request, proxies []netip.Prefix) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	address := peer.Addr().Unmap().WithZone("")
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		earlier, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !slices.ContainsFunc(proxies, func(proxy netip.Prefix) bool { return proxy.Contains(address) }) {
			break
		}
		address = earlier.Unmap().WithZone("")
	}
	return address
}
