package main

import (
	"context"
	"fmt"
	"net"

	"surtido/internal/sample"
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
	return c.Serve.serve(ctx, s, store.ForDemo, sample.Ensure)
}
