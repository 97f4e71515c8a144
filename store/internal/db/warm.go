package db

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5/pgxpool"
)

// Warm has so many connections of each pool open and ready. Opening one, and its first look at each table,
// take longer than a whole reaction should, and work as rare as that would always find them closed.
func (d *DB) Warm(ctx context.Context, reads, writes int32) error {
	return errors.Join(warm(ctx, d.reads, reads), warm(ctx, d.writes, writes))
}

func warm(ctx context.Context, pool *pgxpool.Pool, wanted int32) error {
	// Those in use are warm enough.
	for range wanted - pool.Stat().AcquiredConns() {
		conn, err := pool.Acquire(ctx)
		if err != nil {
			return explain(err)
		}
		defer conn.Release()
		if known := conn.Conn().PgConn().CustomData(); known["warm"] == nil {
			// Asking a relation's size loads its definition.
			_, err := conn.Exec(ctx, `SELECT count(pg_relation_size(oid)) FROM pg_class WHERE relnamespace = current_schema()::regnamespace`)
			if err != nil {
				return explain(err)
			}
			known["warm"] = true
		}
	}
	return nil
}
