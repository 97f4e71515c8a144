package bus

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"

	"github.com/redis/go-redis/v9"
)

const poolSize = 32

// clientsOf reads the URL of a Redis or, if it has a master_name, of the Sentinels that know where that Redis is.
func clientsOf(address string) (newClient func() *redis.Client, err error) {
	parsed, err := url.Parse(address)
	if err != nil {
		return nil, fmt.Errorf("redis URL: %w", errors.Unwrap(err)) // The whole error would quote the password.
	}
	if parsed.Query().Has("master_name") {
		o, err := redis.ParseFailoverURL(address)
		if err != nil {
			return nil, fmt.Errorf("redis URL: %w", err)
		}
		if o.MasterName == "" || o.ReplicaOnly || o.RouteByLatency || o.RouteRandomly {
			return nil, errors.New("redis URL: give the Sentinels a master_name, and no option that leads to a replica")
		}
		o.ContextTimeoutEnabled, o.MaxRetries, o.DialerRetries, o.PoolSize, o.Protocol = true, -1, 1, poolSize, 2
		// A dial includes asking where the master is, and a silent Sentinel is waited for three times before it is given up.
		o.DialTimeout, o.ReadTimeout, o.WriteTimeout, o.PoolTimeout = 5*patience, patience, patience, patience
		o.Dialer = redis.NewDialer(&redis.Options{DialTimeout: patience, TLSConfig: o.TLSConfig})
		return func() *redis.Client { return redis.NewFailoverClient(new(*o)) }, nil
	}
	o, err := redis.ParseURL(address)
	if err != nil {
		return nil, fmt.Errorf("redis URL: %w", err)
	}
	o.ContextTimeoutEnabled, o.MaxRetries, o.DialerRetries, o.PoolSize, o.Protocol = true, -1, 1, poolSize, 2
	o.DialTimeout, o.ReadTimeout, o.WriteTimeout, o.PoolTimeout = patience, patience, patience, patience
	return func() *redis.Client { return redis.NewClient(new(*o)) }, nil
}

// QuietenClient moves go-redis's log, which has a line for every failed try, to debug level. The bus reports an outage once.
func QuietenClient() { redis.SetLogger(clientLog{}) }

type clientLog struct{}

func (clientLog) Printf(ctx context.Context, format string, args ...any) {
	slog.DebugContext(ctx, fmt.Sprintf(format, args...))
}
