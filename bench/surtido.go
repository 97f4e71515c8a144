package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5"
)

const webhookSecret = "whsec_YSBzZWNyZXQgZm9yIHRoZSBiZW5jaG1hcmsgYWxvbmU="

// surtidoChain is the real `surtido serve`, with every role on, driven through its API.
type surtidoChain struct {
	setup
	api    *apiClient
	events *readyWatcher
	alerts *alertReceiver
	pid    int // of the server
	// undo is what stop has to do, last first.
	undo []func() error
}

func startSurtido(ctx context.Context, s setup) (_ chain, err error) {
	c := &surtidoChain{setup: s, alerts: newAlertReceiver()}
	c.undo = append(c.undo, func() error { c.alerts.Close(); return nil })
	defer func() {
		if err != nil {
			err = errors.Join(err, c.stop())
		}
	}()
	if err := s.company(c, ctx); err != nil {
		return nil, err
	}
	tokens, err := c.createTokens(ctx)
	if err != nil {
		return nil, err
	}
	var installation string
	if err := c.queryRow(ctx, `SELECT id::text FROM installation`, &installation); err != nil {
		return nil, err
	}
	if c.events, err = watchReady(ctx, s, installation); err != nil {
		return nil, err
	}
	c.undo = append(c.undo, c.events.stop)
	address, err := c.serve(ctx)
	if err != nil {
		return nil, err
	}
	c.api = newAPIClient(address, tokens)
	c.undo = append(c.undo, c.api.close)
	return c, nil
}

// serve starts the server and returns the address that it prints once it is ready.
func (c *surtidoChain) serve(ctx context.Context) (string, error) {
	server := c.command(context.WithoutCancel(ctx), "serve", "--addr", "127.0.0.1:0")
	// It logs as it does by default, a line for each write, to a file. Only what is worse than that is shown.
	log, err := os.CreateTemp("", "surtido-bench-*.log")
	if err != nil {
		return "", err
	}
	server.Stderr, server.Env = log, append(server.Env, "SURTIDO_LOG_LEVEL=info")
	c.undo = append(c.undo, func() error {
		written, err := os.ReadFile(log.Name())
		for line := range strings.Lines(string(written)) {
			if strings.Contains(line, "level=WARN") || strings.Contains(line, "level=ERROR") || strings.HasPrefix(line, "surtido:") {
				fmt.Fprint(os.Stderr, line)
			}
		}
		return errors.Join(err, log.Close(), os.Remove(log.Name()))
	})
	output, err := server.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := server.Start(); err != nil {
		return "", err
	}
	c.pid = server.Process.Pid
	c.undo = append(c.undo, func() error {
		_ = server.Process.Signal(syscall.SIGTERM) // If it has ended already, Wait says how.
		return server.Wait()
	})
	for {
		var word string
		if _, err := fmt.Fscan(output, &word); err != nil {
			return "", fmt.Errorf("the server printed no address: %w", err)
		}
		if address, found := strings.CutPrefix(word, "http://"); found {
			go func() { _, _ = io.Copy(io.Discard, output) }()
			return address, nil
		}
	}
}

func (c *surtidoChain) place(ctx context.Context, o order) error {
	id, err := c.api.place(ctx, o)
	if err == nil {
		c.events.expect(id, o.ID)
	}
	return err
}

func (c *surtidoChain) verify(ctx context.Context, orders int64) error {
	var stored, ready int64
	if err := c.queryRow(ctx, `SELECT count(*), count(*) FILTER (WHERE status = 'ready') FROM order_states`, &stored, &ready); err != nil {
		return err
	}
	if stored != orders || ready != orders {
		return fmt.Errorf("%d orders were placed, but %d are stored and %d are ready", orders, stored, ready)
	}
	_, err := c.run(ctx, "verify")
	return err
}

func (c *surtidoChain) stop() (err error) {
	for _, undo := range slices.Backward(c.undo) {
		err = errors.Join(err, undo())
	}
	return err
}

func (c *surtidoChain) command(ctx context.Context, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, c.surtido, args...)
	// The user's own settings could send the orders to a real partner.
	command.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "SURTIDO_") })
	command.Env = append(command.Env, "SURTIDO_DATABASE_URL="+c.databaseURL, "SURTIDO_REDIS_URL="+c.redisURL, "SURTIDO_LOG_LEVEL=warn",
		"SURTIDO_ALERT_URL="+c.alerts.URL, "SURTIDO_WEBHOOK_SECRET="+webhookSecret)
	command.Stderr = os.Stderr
	return command
}

func (c *surtidoChain) run(ctx context.Context, args ...string) (string, error) {
	output, err := c.command(ctx, args...).Output()
	if err != nil {
		return "", fmt.Errorf("surtido %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return strings.TrimSpace(string(output)), nil
}

func (c *surtidoChain) queryRow(ctx context.Context, query string, into ...any) error {
	conn, err := pgx.Connect(ctx, c.databaseURL)
	if err != nil {
		return err
	}
	defer conn.Close(ctx)
	return conn.QueryRow(ctx, query).Scan(into...)
}
