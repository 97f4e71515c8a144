package web

import "net/http"

const contentSecurityPolicy = "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"

// Every answer shares these slices. Set replaces a slice and Add copies a full one, so they never change.
var securityHeaders = http.Header{
	"Content-Security-Policy":      {contentSecurityPolicy},
	"X-Content-Type-Options":       {"nosniff"},
	"Permissions-Policy":           {"camera=(self), microphone=(), geolocation=()"},
	"Referrer-Policy":              {"same-origin"},
	"Cross-Origin-Opener-Policy":   {"same-origin"},
	"Cross-Origin-Resource-Policy": {"same-origin"},
	"Cache-Control":                {"no-store"},
	"Vary":                         {"Cookie, Accept-Language, HX-Request, Accept-Encoding"},
}

func setSecurityHeaders(header http.Header, r *http.Request) {
	for name, values := range securityHeaders {
		header[name] = values
	}
	// Browsers would apply it to every other program on the loopback host too.
	if !isLoopback(r.Host) {
		header.Set("Strict-Transport-Security", "max-age=31536000")
	}
}
