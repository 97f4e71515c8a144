package main

import (
	"context"
	"crypto/tls"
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

// site is what the web role serves, and how.
type site struct {
	options    web.Options
	addr       string
	https      *tls.Config // nil: plain HTTP
	drainDelay time.Duration
	lab        *tryit.Lab
}

func (s site) scheme() string {
	if s.https != nil {
		return "https"
	}
	return "http"
}

// serve answers on the listener until the context ends.
func (s site) serve(ctx context.Context, listener net.Listener) error {
	gateway := handlers.New(s.options)
	var handler http.Handler = gateway
	if s.lab != nil {
		handler = handlers.WithTryIt(gateway, s.lab)
	}
	door := web.NewDoor(listener.(*net.TCPListener))
	// Each route sets its own limits on reading a body and on answering.
	server := &http.Server{
		Handler:           handler,
		TLSConfig:         s.https,
		ConnState:         door.Track,
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(slog.Default().Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() {
		if s.https != nil {
			failed <- server.ServeTLS(door, "", "")
		} else {
			failed <- server.Serve(door)
		}
	}()
	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
		gateway.Leave()
		time.Sleep(s.drainDelay)
		door.Shut()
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
