package drill

import (
	"context"
	"errors"
	"log/slog"
	"net/url"
	"path/filepath"

	"github.com/jackc/pgx/v5"

	"surtido/internal/private"
)

// startStandby returns once every commit waits for the standby.
func (r *rig) startStandby(ctx context.Context) (err error) {
	r.standby, err = private.Start(ctx, private.Options{
		Folder: filepath.Join(r.folder, "standby"), StandbyOf: r.servers.Postgres, WithoutRedis: true,
		PostgresSettings: []string{"wal_retrieve_retry_interval=200ms"}, Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		return err
	}
	r.undo = append(r.undo, r.standby.Close)

	primary, err := pgx.Connect(ctx, r.servers.DatabaseURL)
	if err != nil {
		return err
	}
	defer primary.Close(ctx)
	for _, statement := range []string{`ALTER SYSTEM SET synchronous_standby_names = '*'`, `SELECT pg_reload_conf()`} {
		if _, err := primary.Exec(ctx, statement); err != nil {
			return err
		}
	}
	if !await(ctx, func() bool {
		return primary.QueryRow(ctx, `SELECT FROM pg_stat_replication WHERE sync_state = 'sync'`).Scan() == nil
	}) {
		return errors.New("the standby never came to follow the primary")
	}

	both, primaryErr := url.Parse(r.servers.DatabaseURL)
	second, standbyErr := url.Parse(r.standby.DatabaseURL)
	if err := errors.Join(primaryErr, standbyErr); err != nil {
		return err
	}
	query := both.Query()
	query.Set("host", query.Get("host")+","+second.Query().Get("host"))
	both.RawQuery = query.Encode()
	r.databaseURL = both.String()
	return nil
}
