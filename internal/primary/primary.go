// Package primary keeps connections on the PostgreSQL server that takes writes.
//
// pgx tries each host of a URL when it connects, and knows nothing of the connections it has made.
// A machine that is lost closes none of them, so whoever is using one would wait for a quarter of an hour.
package primary

import (
	"context"
	"fmt"
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

// hostTimeout is how long one of several hosts gets to answer, unless the URL has a connect_timeout.
const hostTimeout = 2 * time.Second

// Config parses a URL. Its BeforeConnect must see each connection's own copy of ConnConfig, as a pool's does.
func Config(url string) (*pgxpool.Config, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, fmt.Errorf("database URL: %w", err)
	}
	c := config.ConnConfig
	f := &follower{hosts: hostsOf(c), cuts: map[*pgconn.PgConn]func(){}}
	if c.ConnectTimeout == 0 && len(except(f.hosts, f.hosts[0])) > 0 {
		c.ConnectTimeout = hostTimeout
	}
	c.ValidateConnect, config.BeforeConnect = pgconn.ValidateConnectTargetSessionAttrsReadWrite, f.prepare
	return config, nil
}

// follower is shared by all of a process's connections.
type follower struct {
	mutex sync.Mutex
	// hosts are in the order to try them in. With sslmode=prefer each is there twice.
	hosts []*pgconn.FallbackConfig
	// server is the start time of the one that last took a connection. cuts close each connection to it.
	server string
	cuts   map[*pgconn.PgConn]func()
}

func (f *follower) prepare(_ context.Context, c *pgx.ConnConfig) error {
	f.mutex.Lock()
	hosts := f.hosts
	f.mutex.Unlock()
	c.Host, c.Port, c.TLSConfig, c.Fallbacks = hosts[0].Host, hosts[0].Port, hosts[0].TLSConfig, hosts[1:]

	wanted, cut := context.WithCancel(context.Background())
	began, dial := time.Now(), c.DialFunc
	c.DialFunc = func(ctx context.Context, network, address string) (net.Conn, error) {
		// pgx dials again to cancel the query of a broken connection, and keeps its place in the pool meanwhile.
		if wanted.Err() != nil {
			return nil, net.ErrClosed
		}
		conn, err := dial(ctx, network, address)
		if err == nil {
			context.AfterFunc(wanted, func() { _ = conn.Close() })
		}
		return conn, err
	}
	c.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
		result := conn.ExecParams(ctx, `SELECT pg_postmaster_start_time()`, nil, nil, nil, nil).Read()
		if result.Err != nil {
			return result.Err
		}
		f.mutex.Lock()
		defer f.mutex.Unlock()
		if c.ConnectTimeout > 0 && time.Since(began) >= c.ConnectTimeout {
			f.tryLast(hosts[0])
		}
		f.adopt(string(result.Rows[0][0]))
		f.cuts[conn] = cut
		return nil
	}
	return nil
}

// tryLast spares later connections the wait for a host that is silent.
func (f *follower) tryLast(silent *pgconn.FallbackConfig) {
	others := except(f.hosts, silent)
	f.hosts = slices.Concat(others, slices.DeleteFunc(slices.Clone(f.hosts), func(h *pgconn.FallbackConfig) bool { return slices.Contains(others, h) }))
}

// adopt cuts every connection if another server now takes writes. One that is merely slow loses none.
func (f *follower) adopt(server string) {
	maps.DeleteFunc(f.cuts, func(conn *pgconn.PgConn, cut func()) bool {
		select {
		case <-conn.CleanupDone():
			return true
		default:
		}
		if server != f.server {
			cut()
		}
		return server != f.server
	})
	f.server = server
}

func hostsOf(c *pgx.ConnConfig) []*pgconn.FallbackConfig {
	return append([]*pgconn.FallbackConfig{{Host: c.Host, Port: c.Port, TLSConfig: c.TLSConfig}}, c.Fallbacks...)
}

func except(hosts []*pgconn.FallbackConfig, one *pgconn.FallbackConfig) []*pgconn.FallbackConfig {
	return slices.DeleteFunc(slices.Clone(hosts), func(h *pgconn.FallbackConfig) bool { return h.Host == one.Host && h.Port == one.Port })
}
