// Package web is the HTTP plumbing: the gateway that every request passes, rendering, and the hub behind live pages.
package web

import (
	"net/http"
	"time"

	"surtido/store/model"
)

// Public stands in for the permission of a route that needs no session.
const Public model.Permission = "public"

// What a route gets unless it says otherwise.
const (
	DefaultMaxBody = 1 << 20
	DefaultTimeout = 30 * time.Second
)

// Handler answers a request, or returns an error without having written anything.
type Handler func(http.ResponseWriter, *http.Request) error

// Kind says how a route talks, and so how it is refused.
type Kind int

// The kinds of route.
const (
	KindPage   Kind = iota // HTML, to a browser with a session cookie
	KindAPI                // JSON, to a token or a cookie
	KindSocket             // a live page's WebSocket
	KindPlain              // the same for everyone, so no session is looked up
)

// Route is one line of the route table. It can't be made without a permission, or Public.
type Route struct {
	pattern    string
	permission model.Permission
	kind       Kind
	handler    Handler
	feed       FeedFunc
	maxBody    int64
	timeout    time.Duration
}

// Handle declares a page, a fragment or a form's target. The pattern is an http.ServeMux's, with its method.
// A URL-encoded form is parsed before the handler runs.
func Handle(pattern string, permission model.Permission, handler Handler) Route {
	return newRoute(KindPage, pattern, permission, handler)
}

// API declares a call that also takes a bearer token, and whose errors are problem+json.
func API(pattern string, permission model.Permission, handler http.Handler) Route {
	return newRoute(KindAPI, pattern, permission, infallible(handler))
}

// Script declares a call that a page's own script makes. It is refused as an API call is, never redirected.
func Script(pattern string, permission model.Permission, handler Handler) Route {
	return newRoute(KindAPI, pattern, permission, handler)
}

// Socket declares a WebSocket that keeps part of a page up to date.
func Socket(pattern string, permission model.Permission, feed FeedFunc) Route {
	route := newRoute(KindSocket, pattern, permission, nil)
	route.feed = feed
	return route
}

// PublicPlain declares a public route that has no use for a session: an asset or a probe.
func PublicPlain(pattern string, handler http.Handler) Route {
	return newRoute(KindPlain, pattern, Public, infallible(handler))
}

func newRoute(kind Kind, pattern string, permission model.Permission, handler Handler) Route {
	if permission == "" {
		panic("route " + pattern + " needs a permission, or web.Public")
	}
	return Route{pattern: pattern, permission: permission, kind: kind, handler: handler, maxBody: DefaultMaxBody, timeout: DefaultTimeout}
}

func infallible(handler http.Handler) Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		handler.ServeHTTP(w, r)
		return nil
	}
}

// Limited gives the route its own limits on the body's size and on time, for an upload or a download.
func (route Route) Limited(maxBody int64, timeout time.Duration) Route {
	route.maxBody, route.timeout = maxBody, timeout
	return route
}

// Pattern is the route's method and path.
func (route Route) Pattern() string { return route.pattern }

// Permission is what the route demands, or Public.
func (route Route) Permission() model.Permission { return route.permission }

// Kind is how the route talks.
func (route Route) Kind() Kind { return route.kind }
