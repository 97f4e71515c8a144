package main

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"surtido/handlers"
	"surtido/internal/tryit"
	"surtido/web"
)

// drainTime is how long requests in flight get to finish once the process is told to stop.
const drainTime = 10 * time.Second

// serveWeb answers on the listener until the context ends.
func serveWeb(ctx context.Context, listener net.Listener, options web.Options, lab *tryit.Lab) error {
	gateway := handlers.New(options)
	var handler http.Handler = gateway
	if lab != nil {
		handler = handlers.WithTryIt(gateway, lab)
	}
	// Each route sets its own limits on reading a body and on answering.
	server := &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}

	gateway.Close()
	draining, cancel := context.WithTimeout(context.WithoutCancel(ctx), drainTime)
	defer cancel()
	if server.Shutdown(draining) != nil {
		slog.Warn("cutting off the requests that did not finish in time")
		return errors.Join(err, server.Close())
	}
	return err
}
