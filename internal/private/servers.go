// Package private runs a PostgreSQL and a Redis inside a data folder, for installations
// that name no servers of their own.
//
// The servers listen on unix sockets in folders that only their owner can enter. Every
// process given the same folder shares them: any of those processes starts a server that
// is missing or has died, and the last one out stops it.
package private

import (
	"cmp"
	"context"
	"errors"
	"log/slog"

	"golang.org/x/sync/errgroup"
)

// Options says where the servers live and which of them are needed.
type Options struct {
	// Folder is the data folder. It is created if it is missing.
	Folder string
	// DatabaseURL and RedisURL name existing servers. A private one is started for each that is empty.
	DatabaseURL, RedisURL string
	// WithoutRedis is for a command that needs only the database.
	WithoutRedis bool
	// PostgresSettings are "name=value" pairs that take precedence over the defaults,
	// if this process is the one that starts the server.
	PostgresSettings []string
	// StandbyOf has a new PostgreSQL begin as a copy of that one, and follow it.
	StandbyOf *Server
	// Logger hears about restarts. The default is slog's.
	Logger *slog.Logger
}

// Servers is one process's share in the servers of a data folder.
type Servers struct {
	DatabaseURL, RedisURL string
	// Postgres and Redis are nil where no private server was needed.
	Postgres, Redis *Server
}

// Start starts or joins the servers and returns once they answer. The context limits
// only that wait: the servers are looked after until Close.
func Start(ctx context.Context, options Options) (*Servers, error) {
	servers := &Servers{DatabaseURL: options.DatabaseURL, RedisURL: options.RedisURL}
	logger := cmp.Or(options.Logger, slog.Default())
	group, ctx := errgroup.WithContext(ctx)
	if options.DatabaseURL == "" {
		group.Go(func() (err error) {
			program := postgres(options.PostgresSettings)
			if options.StandbyOf != nil {
				program = standby(options.StandbyOf, options.PostgresSettings)
			}
			servers.Postgres, err = join(ctx, options.Folder, program, logger)
			if err == nil {
				servers.DatabaseURL = servers.Postgres.url
			}
			return err
		})
	}
	if options.RedisURL == "" && !options.WithoutRedis {
		group.Go(func() (err error) {
			servers.Redis, err = join(ctx, options.Folder, redisServer(), logger)
			if err == nil {
				servers.RedisURL = servers.Redis.url
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, errors.Join(err, servers.Close())
	}
	return servers, nil
}

// Close gives up this process's share, and stops each server that no other process is
// using. It may be called more than once.
func (s *Servers) Close() error {
	var group errgroup.Group
	for _, server := range []*Server{s.Postgres, s.Redis} {
		if server != nil {
			group.Go(server.Close)
		}
	}
	return group.Wait()
}
