package security

import (
	"context"
	"log/slog"
	"time"

	"surtido/store/internal/db"
)

// fencePatience is how long a write in flight may keep security waiting.
const fencePatience = time.Second

// breakFence ends the transactions that hold a user's fence while this process waits for it, once patience
// runs out, until stop is called. Honest writes that shared such a transaction are retried by the gate.
func (s *Security) breakFence(ctx context.Context, userID int64) (stop func()) {
	ctx, stop = context.WithCancel(ctx)
	go func() {
		for tick := time.Tick(fencePatience); ; {
			select {
			case <-ctx.Done():
				return
			case <-tick:
			}
			_, err := db.Exec(ctx, s.detector, `
				WITH fence AS MATERIALIZED (
					SELECT pid, granted, mode, application_name FROM pg_locks JOIN pg_stat_activity USING (pid)
					WHERE locktype = 'advisory' AND (classid, objid, objsubid) = ($1::int, $2::int, 2) AND datname = current_database())
				SELECT pg_terminate_backend(pid) FROM fence
				WHERE granted AND EXISTS (SELECT FROM fence WHERE NOT granted AND mode = 'ExclusiveLock' AND application_name = $3)`,
				db.LockFence, userID, s.db.Process)
			if err != nil && ctx.Err() == nil {
				slog.WarnContext(ctx, "could not end the writes that hold a user's fence", "user", userID, "error", err)
			}
		}
	}()
	return stop
}
