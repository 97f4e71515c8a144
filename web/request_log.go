package web

import (
	"cmp"
	"context"
	"crypto/rand"
	"log/slog"
	"net/http"
	"regexp"
	"strings"
	"time"

	"surtido/store/model"
)

const requestIDHeader = "X-Request-Id"

type requestIDKey struct{}

var (
	plainID = regexp.MustCompile(`^[\w-]{1,64}$`)
	orderIn = regexp.MustCompile(`/orders/((?:P-)?\d+)`)
)

// withRequestID names the request, in its answer and in every line logged with its context. A trusted proxy may choose the name.
func (g *Gateway) withRequestID(ctx context.Context, w http.ResponseWriter, r *http.Request) context.Context {
	id := r.Header.Get(requestIDHeader)
	if id == "" || !isAmong(peerOf(r), g.options.TrustedProxies) || !plainID.MatchString(id) {
		id = rand.Text()[:16]
	}
	w.Header().Set(requestIDHeader, id)
	return context.WithValue(ctx, requestIDKey{}, id)
}

// record counts a request and logs it: by its route, because a path or a query can hold anything that a user types.
func (g *Gateway) record(answer *answerWriter, r *http.Request, route Route, took time.Duration) {
	ctx, status := r.Context(), cmp.Or(answer.status, http.StatusOK)
	g.options.Metrics.CountRequest(route.pattern, status, took)
	level := slog.LevelInfo
	// Reads are many, and overload would flood the log.
	if r.Method == http.MethodGet || r.Method == http.MethodHead || status == http.StatusServiceUnavailable {
		level = slog.LevelDebug
	}
	if !g.options.Logger.Enabled(ctx, level) {
		return
	}
	attrs := []slog.Attr{
		slog.String("route", route.pattern), slog.Int("status", status), slog.Int64("ms", took.Milliseconds()),
		slog.String("user", model.ActorFrom(ctx).Login), slog.String("client", addressOf(r, g.options.TrustedProxies).String()),
	}
	// The order that the answer leads to, as when one is placed, or else the one that was asked about.
	if order := orderIn.FindStringSubmatch(answer.Header().Get("Location") + answer.Header().Get("HX-Redirect") + " " + r.URL.Path); order != nil {
		attrs = append(attrs, slog.String("order", strings.TrimLeft(order[1], "P-0")))
	}
	g.options.Logger.LogAttrs(ctx, level, "request", attrs...)
}

// WithRequestIDs adds the request's id to each line that is logged with its context.
func WithRequestIDs(next slog.Handler) slog.Handler { return requestIDHandler{next} }

type requestIDHandler struct{ slog.Handler }

func (h requestIDHandler) Handle(ctx context.Context, record slog.Record) error {
	if id, ok := ctx.Value(requestIDKey{}).(string); ok {
		record = record.Clone()
		record.AddAttrs(slog.String("request", id))
	}
	return h.Handler.Handle(ctx, record)
}

func (h requestIDHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	return requestIDHandler{h.Handler.WithAttrs(attrs)}
}

func (h requestIDHandler) WithGroup(name string) slog.Handler {
	return requestIDHandler{h.Handler.WithGroup(name)}
}
