package private

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// standby is a PostgreSQL that begins as a copy of another and follows it, until it is promoted.
func standby(primary *Server, settings []string) program {
	p := postgres(settings)
	p.launch = func(ctx context.Context, folder string) (*process, error) {
		return launchPostgres(ctx, folder, slices.Concat(postgresSettings, settings), primary)
	}
	return p
}

// copyCluster is createCluster for a standby.
func copyCluster(ctx context.Context, folder string, primary *Server) error {
	binaries, err := findPostgres(ctx, "")
	if err != nil {
		return err
	}
	draft := filepath.Join(folder, clusterFolder+".draft")
	if err := os.RemoveAll(draft); err != nil {
		return err
	}
	backup := exec.CommandContext(ctx, filepath.Join(binaries, "pg_basebackup"), "--dbname", primary.url, "--pgdata", draft, "--checkpoint=fast")
	backup.Env = serverEnvironment()
	if output, err := backup.CombinedOutput(); err != nil {
		return fmt.Errorf("pg_basebackup: %w: %s", err, output)
	}
	// The second is emptied of what is the primary's own, such as whom it waits for at each commit.
	for _, name := range []string{"standby.signal", "postgresql.auto.conf"} {
		if err := os.WriteFile(filepath.Join(draft, name), nil, 0o600); err != nil {
			return err
		}
	}
	if err := os.Remove(filepath.Join(draft, socketLock)); err != nil {
		return err
	}
	return os.Rename(draft, filepath.Join(folder, clusterFolder))
}

// follow has a server stream from the primary.
func (c *command) follow(primary *Server) {
	c.peer = filepath.Join(primary.shortcut, clusterFolder)
	host := strings.NewReplacer(`\`, `\\`, `'`, `\'`).Replace(c.inherited(c.peer, peerDescriptor))
	c.args = append(c.args, "-c", fmt.Sprintf("primary_conninfo=host='%s' port=%s user=%s", host, postgresPort, superuser))
}
