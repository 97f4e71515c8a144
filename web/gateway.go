package web

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/netip"
	"strings"
	"sync/atomic"
	"time"

	"surtido/internal/flow"
	"surtido/internal/metrics"
	"surtido/store"
	"surtido/store/accounts"
	"surtido/store/model"
	"surtido/views/messages"
	"surtido/views/ui"
)

// Past this many requests at once, more would only wait: they are told to come back. Sockets don't count.
const maxInFlight = 4096

// Bus is what the gateway hears from every process. It may lose anything: PostgreSQL has the truth.
type Bus interface {
	// Subscribe calls back with the topics published, or with nil when some may have been missed.
	Subscribe(func(topics []string))
	// Revoked reports whether the session is known to have ended.
	Revoked(ctx context.Context, sessionID int64) bool
}

// Options is what a Gateway works with.
type Options struct {
	Store  *store.Store
	Bus    Bus
	Logger *slog.Logger // nil: the default
	// TrustedProxies are those whose X-Forwarded-For names the client.
	TrustedProxies []netip.Prefix
	Metrics        *metrics.Metrics // nil: ones of its own
	// PushHosts are the push services that a subscription may name, besides the browsers' own.
	PushHosts []string
}

// Gateway is the http.Handler of the whole product. It admits each request before its route sees it.
type Gateway struct {
	options     Options
	mux         *http.ServeMux
	routes      []Route
	cookies     sessionCookies
	crossOrigin http.CrossOriginProtection
	hub         *hub
	inFlight    atomic.Int64
	leaving     atomic.Bool
}

// NewGateway makes a Gateway with no routes. The caller closes it.
func NewGateway(options Options) *Gateway {
	options.Logger = cmp.Or(options.Logger, slog.Default())
	if options.Metrics == nil {
		options.Metrics = metrics.New()
	}
	g := &Gateway{
		options: options,
		mux:     http.NewServeMux(),
		cookies: newSessionCookies(options.Store.Accounts.Cookies()),
		hub:     newHub(options.Store.Accounts, options.Logger),
	}
	options.Bus.Subscribe(g.hub.publish)
	g.mux.Handle(anyPage, g.guard(Handle(anyPage, Public, g.noRoute)))
	g.mux.Handle(anyCall, g.guard(newRoute(KindAPI, anyCall, Public, g.noRoute)))
	return g
}

// Add serves routes. It panics if a pattern has no method, or conflicts with another.
func (g *Gateway) Add(routes ...Route) {
	for _, route := range routes {
		if !strings.Contains(route.pattern, " /") {
			panic(fmt.Sprintf("route %q needs a method and a path", route.pattern))
		}
		if route.kind == KindSocket {
			route.handler = g.hub.handler(route.feed)
		}
		g.mux.Handle(route.pattern, g.guard(route))
		g.routes = append(g.routes, route)
	}
}

// Routes lists what was added.
func (g *Gateway) Routes() []Route { return g.routes }

// Metrics answers Prometheus.
func (g *Gateway) Metrics() http.Handler { return g.options.Metrics }

// Leave fails the readiness probe, so that a balancer stops sending requests. All are still served.
func (g *Gateway) Leave() { g.leaving.Store(true) }

// Close tells every socket to reconnect elsewhere and fails the readiness probe. Other requests are
// still served. Call it before http.Server.Shutdown, which knows nothing of sockets.
func (g *Gateway) Close() { g.hub.close() }

func (g *Gateway) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	setSecurityHeaders(w.Header(), r)
	g.mux.ServeHTTP(w, r)
}

// guard puts the gateway's checks in front of a route, and answers its errors.
func (g *Gateway) guard(route Route) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx := ui.WithURL(messages.WithLanguage(r.Context(), takeLanguage(r, route.kind)), r.URL)
		ctx = g.withRequestID(context.WithValue(ctx, loggerKey{}, g.options.Logger), w, r)
		if route.kind != KindSocket {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, route.timeout)
			defer cancel()
		}
		r = r.WithContext(ctx)
		answer, began := &answerWriter{ResponseWriter: w}, time.Now()
		defer func() { g.record(answer, r, route, time.Since(began)) }()
		err := flow.Recovering(func() error {
			if route.kind != KindSocket && route.kind != KindPlain {
				defer g.inFlight.Add(-1)
				if g.inFlight.Add(1) > maxInFlight {
					return model.Unavailable("error.unavailable")
				}
			}
			standing, err := g.admit(r, route)
			r = r.WithContext(withStanding(ctx, standing))
			if err != nil {
				return err
			}
			if err := limitBody(w, r, route); err != nil {
				return err
			}
			return route.handler(answer, r)
		})
		if err != nil {
			fail(answer, r, route.kind, err)
		}
	})
}

// admit says who is asking even if it refuses them, so that the refusal can be shown in their own frame.
func (g *Gateway) admit(r *http.Request, route Route) (standing accounts.Standing, err error) {
	switch {
	// A page elsewhere can point its own host name at this machine, and is then no longer cross-origin.
	case g.options.Store.Installation.Demo && !isLoopback(r.Host):
		return standing, model.Forbidden("web.demo_host")
	case g.crossOrigin.Check(r) != nil, route.kind == KindSocket && !isSameOrigin(r):
		return standing, model.Forbidden("web.cross_origin")
	case route.kind == KindPlain:
		return standing, nil
	case bypassesProxy(r, g.options.TrustedProxies):
		return standing, model.Forbidden("web.needs_https")
	case g.options.Store.Monitor.CutOff(): // Better at once than after the request's whole time.
		return standing, model.Unavailable("error.unavailable")
	}
	standing, err = g.identify(r, route.kind)
	switch {
	case route.permission == Public && model.IsKind(err, model.KindUnauthenticated):
		return standing, nil
	case err != nil, route.permission == Public:
		return standing, err
	}
	return standing, standing.Holder.Require(route.permission)
}

func limitBody(w http.ResponseWriter, r *http.Request, route Route) error {
	if r.ContentLength > route.maxBody {
		return TooLarge(route.maxBody)
	}
	if r.ContentLength != 0 {
		r.Body = http.MaxBytesReader(w, r.Body, route.maxBody)
		// Only a writer that has no connection, and so no slow client, can refuse this.
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(route.timeout))
	}
	if route.kind == KindPage {
		return Unreadable(r.ParseForm())
	}
	return nil
}

// The patterns that catch what no route does.
const (
	anyPage = "/"
	anyCall = "/api/"
)

func (g *Gateway) noRoute(w http.ResponseWriter, r *http.Request) error {
	var allowed []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete} {
		if _, pattern := g.mux.Handler(&http.Request{Method: method, Host: r.Host, URL: r.URL}); pattern != anyPage && pattern != anyCall {
			allowed = append(allowed, method)
		}
	}
	if len(allowed) == 0 {
		return model.NotFound("error.not_found")
	}
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	return WithStatus(http.StatusMethodNotAllowed, model.Invalid("web.method"))
}
