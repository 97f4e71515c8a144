package web

import (
	"context"
	"io"
	"net/http"
	"time"
)

const readyTimeout = 2 * time.Second

// Alive answers for as long as the process runs.
func Alive(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "ok\n") }

// Ready answers 200 while this process should get requests. That takes PostgreSQL, but not Redis.
func (g *Gateway) Ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
	defer cancel()
	var reason string
	switch {
	case g.leaving.Load(), g.hub.running.Err() != nil:
		reason = "stopping"
	case g.options.Store.Ping(ctx) != nil:
		reason = "no database"
	default:
		Alive(w, r)
		return
	}
	w.Header().Set("Retry-After", "1")
	http.Error(w, reason, http.StatusServiceUnavailable)
}
