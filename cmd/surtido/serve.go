package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"os"
	"slices"
	"strings"

	"surtido/internal/metrics"
	"surtido/internal/tryit"
	"surtido/store"
	"surtido/workers"
)

const webRole = "web"

var allRoles = append([]string{webRole}, workers.Roles...)

type serveCommand struct {
	Roles []string `enum:"${roles}" placeholder:"ROLE" help:"Run only these, of: ${enum}."`
}

func (c *serveCommand) Run(ctx context.Context, s *settings) error {
	return c.serve(ctx, s, serving{purpose: store.ForRealData, prepare: explainFirstAdmin})
}

// serving is what differs between `serve` and `demo`.
type serving struct {
	purpose store.Purpose
	// prepare runs before any role starts.
	prepare func(context.Context, installation) error
	// lab, if set, adds the "Try it" page.
	lab *tryit.Lab
}

// serve runs the roles until the context ends.
func (c *serveCommand) serve(ctx context.Context, s *settings, how serving) error {
	workerOptions, workerErr := s.workerOptions()
	webOptions, webErr := s.webOptions()
	drainDelay, drainErr := s.drainDelay()
	if workerOptions.Roles = c.Roles; len(c.Roles) == 0 {
		workerOptions.Roles = allRoles
	}
	var https *tls.Config
	if webErr == nil && slices.Contains(workerOptions.Roles, webRole) {
		https, webErr = s.https()
	}
	if err := errors.Join(workerErr, webErr, drainErr); err != nil {
		return err
	}
	webOptions.Metrics = metrics.New()
	if s.MetricsAddr != "" {
		stop, err := webOptions.Metrics.Serve(s.MetricsAddr)
		if err != nil {
			return fmt.Errorf("SURTIDO_METRICS_ADDR: %w", err)
		}
		defer stop()
	}
	err := s.withInstallation(ctx, needs{purpose: how.purpose, bus: true}, func(i installation) error {
		if err := how.prepare(ctx, i); err != nil {
			return err
		}
		defer webOptions.Metrics.Watch(i.store, i.bus)()
		workerOptions.Store, workerOptions.Bus = i.store, i.bus
		webOptions.Store, webOptions.Bus = i.store, i.bus
		return runRoles(ctx, workerOptions, site{webOptions, s.addr(), https, drainDelay, how.lab})
	})
	// Being told to stop while still starting is no failure.
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// runRoles stops the workers last, so that they finish what the last requests accepted.
func runRoles(ctx context.Context, workerOptions workers.Options, site site) (err error) {
	var listener net.Listener
	if slices.Contains(workerOptions.Roles, webRole) {
		if listener, err = net.Listen("tcp", site.addr); err != nil {
			return fmt.Errorf("%w: choose another with SURTIDO_ADDR", err)
		}
		defer listener.Close()
	}
	running, err := workers.Start(ctx, workerOptions)
	if err != nil {
		return err
	}
	defer running.Stop()
	defer context.AfterFunc(ctx, func() { slog.Info("stopping") })()

	roles := strings.Join(workerOptions.Roles, ",")
	if listener == nil {
		slog.Info("ready", "roles", roles)
		<-ctx.Done()
		return nil
	}
	url := site.scheme() + "://" + listener.Addr().String()
	slog.Info("ready", "roles", roles, "url", url)
	fmt.Println("Surtido is ready at", url)
	return site.serve(ctx, listener)
}

const firstAdminHint = `No admin can sign in yet. With the same settings as this command, create the first one:

    echo 'A LONG PASSWORD' | %s user add --login admin --name 'Your Name' --role admin --password-stdin

`

func explainFirstAdmin(ctx context.Context, i installation) error {
	found, err := i.store.Accounts.HasAdmin(ctx)
	if err == nil && !found {
		fmt.Printf(firstAdminHint, os.Args[0])
	}
	return err
}
