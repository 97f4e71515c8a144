package main

import (
	"cmp"
	"context"
	"fmt"
	"net"

	"surtido/internal/sample"
	"surtido/internal/tryit"
	"surtido/store"
)

type demoCommand struct {
	Serve serveCommand `embed:""`
}

func (c *demoCommand) Run(ctx context.Context, s *settings) error {
	address, err := net.ResolveTCPAddr("tcp", s.addr())
	if err != nil {
		return fmt.Errorf("SURTIDO_ADDR: %w", err)
	}
	if !address.IP.IsLoopback() {
		return fmt.Errorf("the demo lets anyone sign in, so it listens on loopback only, such as 127.0.0.1:8080, and not on %s", s.addr())
	}
	// Not the name, which could resolve differently when it is time to listen.
	s.Addr = address.String()

	// Its experiments visit it over plain HTTP.
	s.TLSCert, s.TLSKey = "", ""

	how := serving{purpose: store.ForDemo}
	// "Try it" plays the outside systems, so it gives way to any that the user has named.
	if len(c.Serve.Roles) == 0 && cmp.Or(s.InvoicingURL, s.StockURL, s.DispatchURL, s.LogisticsURL, s.AlertURL) == "" {
		if how.lab, err = tryit.New(ctx); err != nil {
			return err
		}
		defer how.lab.Close()
		s.DispatchURL, s.AlertURL, s.WebhookSecret = how.lab.Outside.URL, how.lab.Outside.URL, how.lab.Outside.Secret
		// A learned deadline starts at 25 s, which is long to watch.
		s.StageDeadline = cmp.Or(s.StageDeadline, "3s")
	}
	how.prepare = func(ctx context.Context, i installation) error {
		if how.lab != nil {
			how.lab.Attach(i.store, i.databaseURL)
		}
		return sample.Ensure(ctx, i.store)
	}
	return c.Serve.serve(ctx, s, how)
}
