package drill

import (
	"context"
	"errors"
	"log/slog"
	"math/rand/v2"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/redis/go-redis/v9"

	"surtido/internal/private"
	"surtido/internal/standin"
	"surtido/internal/visitor"
)

// layout is a kind of installation.
type layout int

const (
	// single has one process for each role.
	single layout = iota
	// doubled has two for each role, behind nginx, and a synchronous standby of PostgreSQL.
	doubled
	// metered is single, with every process serving its metrics.
	metered
)

// rig is a throwaway installation, with its outside systems and its background load.
type rig struct {
	options Options
	layout  layout
	folder  string
	servers *private.Servers
	standby *private.Servers
	// databaseURL also names the standby, if there is one.
	databaseURL string
	db          *pgxpool.Pool
	redis       *redis.Client
	outside     *standin.Server
	load        *load

	// address is where visitors go: the web role, or the proxy.
	address string
	// processes are by name: the role, with "/2" added for its second.
	processes map[string]*process

	// admin is an honest user who may do anything.
	admin *visitor.Visitor
	// codes are the vendors' first one-time codes, by login.
	codes map[string]string
	// Each case takes a vendor, a product or a member of staff that no other has touched.
	vendorsTaken, productsTaken, staffTaken atomic.Int32

	chance *rand.Rand
	// undo is what stop has to do, last first.
	undo []func() error
}

func startRig(ctx context.Context, options Options, layout layout) (_ *rig, err error) {
	r := &rig{options: options, layout: layout, processes: map[string]*process{}}
	r.chance = rand.New(&lockedSource{source: rand.NewPCG(options.Seed, 0)})
	defer func() {
		if err != nil {
			err = errors.Join(err, r.stop())
		}
	}()
	if layout == doubled && private.Find("nginx") == "" {
		return nil, errNoNginx
	}
	if r.folder, err = private.ScratchFolder(); err != nil {
		return nil, err
	}
	r.undo = append(r.undo, func() error { return os.RemoveAll(r.folder) })
	// The drills kill these servers on purpose, so their restarts are no news.
	if r.servers, err = private.Start(ctx, private.Options{Folder: r.folder, Logger: slog.New(slog.DiscardHandler)}); err != nil {
		return nil, err
	}
	r.undo = append(r.undo, r.servers.Close)
	if r.databaseURL = r.servers.DatabaseURL; layout == doubled {
		if err := r.startStandby(ctx); err != nil {
			return nil, err
		}
	}
	if r.db, err = pgxpool.New(ctx, r.databaseURL); err != nil {
		return nil, err
	}
	r.undo = append(r.undo, func() error { r.db.Close(); return nil })
	redisOptions, err := redis.ParseURL(r.servers.RedisURL)
	if err != nil {
		return nil, err
	}
	r.redis = redis.NewClient(redisOptions)
	r.undo = append(r.undo, r.redis.Close)
	if r.outside, err = standin.Start(standin.Options{Takes: r.partnerTime}); err != nil {
		return nil, err
	}
	r.undo = append(r.undo, r.outside.Close, r.stopRoles)

	if err := r.importCompany(ctx); err != nil {
		return nil, err
	}
	if err := r.restoreRoles(ctx); err != nil {
		return nil, err
	}
	if r.address = r.processes["web"].address; layout == doubled {
		if err := r.startProxy(ctx); err != nil {
			return nil, err
		}
	}
	if r.admin, err = r.tokenClient(ctx, adminLogin); err != nil {
		return nil, err
	}
	if r.load, err = startLoad(ctx, r); err != nil {
		return nil, err
	}
	r.undo = append(r.undo, r.load.stop)
	return r, nil
}

func (r *rig) stop() (err error) {
	for _, undo := range slices.Backward(r.undo) {
		err = errors.Join(err, undo())
	}
	return err
}

// number runs a query that gives one whole number.
func (r *rig) number(ctx context.Context, query string, args ...any) (n int64, err error) {
	err = r.db.QueryRow(ctx, query, args...).Scan(&n)
	return n, err
}

// texts runs a query that gives one column of text.
func (r *rig) texts(ctx context.Context, query string, args ...any) ([]string, error) {
	rows, _ := r.db.Query(ctx, query, args...)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

// awaitNone waits until a query's count is zero.
func (r *rig) awaitNone(ctx context.Context, query string, args ...any) bool {
	return await(ctx, func() bool {
		n, err := r.number(ctx, query, args...)
		return err == nil && n == 0
	})
}

// lockedSource lets every goroutine draw from one seeded generator.
type lockedSource struct {
	mutex  sync.Mutex
	source rand.Source
}

func (s *lockedSource) Uint64() uint64 {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.source.Uint64()
}
