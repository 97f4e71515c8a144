package private

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/jackc/pgx/v5/pgconn"
)

const (
	clusterFolder = "cluster"
	superuser     = "surtido"
	// postgresPort only names the socket.
	postgresPort = "5432"
	socketLock   = ".s.PGSQL." + postgresPort + ".lock"
)

var postgresSettings = []string{
	"listen_addresses=",
	"port=" + postgresPort,
	// Relative, because the full path may be too long for a socket.
	"unix_socket_directories=.",
	"unix_socket_permissions=0700",
	"fsync=on",
	"synchronous_commit=on",
	"timezone=UTC",
	"log_timezone=UTC",
	// Every role may be a process with pools of its own.
	"max_connections=300",
	"shared_buffers=256MB",
	"work_mem=16MB",
	"random_page_cost=1.1",
	// Compiling takes longer than any of our statements.
	"jit=off",
	// Queue tables turn over many times a minute, and slow down as dead rows pile up.
	"autovacuum_naptime=10s",
	"autovacuum_vacuum_cost_limit=1000",
	"max_wal_size=2GB",
	"log_checkpoints=off",
}

func postgres(settings []string) program {
	return program{
		name: "postgres",
		launch: func(ctx context.Context, folder string) (*process, error) {
			return launchPostgres(ctx, folder, slices.Concat(postgresSettings, settings), nil)
		},
		url: func(folder string) string {
			query := url.Values{"host": {filepath.Join(folder, clusterFolder)}, "port": {postgresPort}, "sslmode": {"disable"}}
			return "postgres://" + superuser + "@/postgres?" + query.Encode()
		},
		ping: func(ctx context.Context, url string) error {
			conn, err := pgconn.Connect(ctx, url)
			if err != nil {
				return err
			}
			return conn.Close(ctx)
		},
		stopSignal: syscall.SIGINT,
	}
}

// launchPostgres starts a standby if it is given a primary.
func launchPostgres(ctx context.Context, folder string, settings []string, primary *Server) (*process, error) {
	cluster := filepath.Join(folder, clusterFolder)
	if _, err := os.Lstat(cluster); errors.Is(err, os.ErrNotExist) {
		if primary == nil {
			err = createCluster(ctx, folder)
		} else {
			err = copyCluster(ctx, folder, primary)
		}
		if err != nil {
			return nil, err
		}
	}
	version, err := os.ReadFile(filepath.Join(cluster, "PG_VERSION"))
	if err != nil {
		return nil, fmt.Errorf("%s is not a database cluster, and was left as it is: %w", cluster, err)
	}
	binaries, err := findPostgres(ctx, strings.TrimSpace(string(version)))
	if err != nil {
		return nil, err
	}
	account, err := clusterAccount(cluster)
	if err != nil {
		return nil, err
	}
	if err := removeStalePIDFiles(folder); err != nil {
		return nil, err
	}
	server := command{folder: folder, home: cluster, account: account}
	server.args = []string{filepath.Join(binaries, "postgres"), "-D", server.homePath()}
	for _, setting := range settings {
		server.args = append(server.args, "-c", setting)
	}
	if primary != nil {
		server.follow(primary)
	}
	return server.start(ctx)
}

// createCluster builds the cluster aside and renames it when it is whole. So an interrupted
// attempt leaves only a draft, which no server ever ran on and which is safe to discard.
func createCluster(ctx context.Context, folder string) error {
	binaries, err := findPostgres(ctx, "")
	if err != nil {
		return err
	}
	draft := filepath.Join(folder, clusterFolder+".draft")
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	if err := os.Mkdir(draft, 0o700); err != nil {
		return err
	}
	account, err := clusterAccount(draft)
	if err != nil {
		return err
	}
	initdb := command{folder: folder, home: draft, account: account}
	initdb.args = []string{
		filepath.Join(binaries, "initdb"), "--pgdata", initdb.homePath(), "--username", superuser,
		"--auth-local=trust", "--auth-host=reject", "--encoding=UTF8", "--locale=C", "--data-checksums",
	}
	running, err := initdb.start(ctx)
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case err := <-running.exited:
		if err != nil {
			return running.explain(fmt.Errorf("initdb: %w", err))
		}
	}
	if err := os.Rename(draft, filepath.Join(folder, clusterFolder)); err != nil {
		return err
	}
	// Were the rename lost in a power cut, the next start would discard real data as a draft.
	parent, err := os.Open(folder)
	if err != nil {
		return err
	}
	return errors.Join(parent.Sync(), parent.Close())
}

// clusterAccount is who runs PostgreSQL, which refuses to run as root: nil for an ordinary
// user, and for root the cluster's owner. A cluster that is root's is first given away.
func clusterAccount(cluster string) (*syscall.Credential, error) {
	if os.Geteuid() != 0 {
		return nil, nil
	}
	info, err := os.Stat(cluster)
	if err != nil {
		return nil, err
	}
	if owner := ownerOf(info); owner.Uid != 0 {
		return owner, nil
	}
	account, err := user.Lookup("postgres")
	if err != nil {
		if account, err = user.Lookup("nobody"); err != nil {
			return nil, errors.New(`PostgreSQL won't run as root: create a user named "postgres" for it`)
		}
	}
	uid, _ := strconv.Atoi(account.Uid)
	gid, _ := strconv.Atoi(account.Gid)
	if err := chownTree(cluster, uid, gid); err != nil {
		return nil, err
	}
	return &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}, nil
}

// chownTree changes the top last, so that an interrupted change is done again.
func chownTree(top string, uid, gid int) error {
	err := filepath.WalkDir(top+string(filepath.Separator), func(path string, _ os.DirEntry, err error) error {
		if err != nil || filepath.Clean(path) == top {
			return err
		}
		return os.Lchown(path, uid, gid)
	})
	if err != nil {
		return err
	}
	return os.Chown(top, uid, gid)
}

// removeStalePIDFiles removes what a crashed server left. PostgreSQL would take a zombie, or
// another process with the old number, for a running server. Only files that name the server
// we last started go: the free alive lock proves that one dead, and says nothing of others.
func removeStalePIDFiles(folder string) error {
	last := readPID(filepath.Join(folder, aliveLock))
	for _, name := range []string{"postmaster.pid", socketLock} {
		path := filepath.Join(folder, clusterFolder, name)
		if readPID(path) != last {
			continue
		}
		if err := os.Remove(path); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
	}
	return nil
}
