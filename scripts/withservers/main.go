// Command withservers runs a command against a throwaway PostgreSQL and Redis, set up as
// the product's private ones and named by SCRATCH_DATABASE_URL and SCRATCH_REDIS_URL.
// If KEEP names a folder, the servers live there, and their data is kept for the next command.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"surtido/internal/private"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "withservers:", err)
		os.Exit(1)
	}
}

func run(args []string) (err error) {
	if len(args) == 0 {
		return errors.New("usage: withservers COMMAND [ARGUMENT...]")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	folder := os.Getenv("KEEP")
	if folder == "" {
		if folder, err = private.ScratchFolder(); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	}
	servers, err := private.Start(ctx, private.Options{Folder: folder})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, servers.Close()) }()

	command := exec.CommandContext(ctx, args[0], args[1:]...)
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGTERM) }
	command.Env = append(os.Environ(), "SCRATCH_DATABASE_URL="+servers.DatabaseURL, "SCRATCH_REDIS_URL="+servers.RedisURL)
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command.Run()
}
