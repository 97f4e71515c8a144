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

func peerOf(r *http.Request) netip.Addr {
	peer, _ := netip.ParseAddrPort(r.RemoteAddr)
	return peer.Addr().Unmap().WithZone("")
}

func isAmong(address netip.Addr, proxies []netip.Prefix) bool {
	return slices.ContainsFunc(proxies, func(proxy netip.Prefix) bool { return proxy.Contains(address) })
}

// bypassesProxy reports whether a request crossed the network in the clear, and not from a proxy that provides HTTPS.
func bypassesProxy(r *http.Request, proxies []netip.Prefix) bool {
	return len(proxies) > 0 && r.TLS == nil && !peerOf(r).IsLoopback() && !isAmong(peerOf(r), proxies)
}

// addressOf is the nearest address on the request's way here that isn't a trusted proxy's.
// Anything before that one in X-Forwarded-For is only the client's word.
func addressOf(r *http.Request, proxies []netip.Prefix) netip.Addr {
	address := peerOf(r)
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		earlier, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !isAmong(address, proxies) {
			break
		}
		address = earlier.Unmap().WithZone("")
	}
	return address
}
