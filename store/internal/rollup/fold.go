package rollup

import (
	"context"
	"time"

	"surtido/store/internal/db"
)

const (
	// A fold is due once this many events wait, or one has waited this long. Reports add up what waits.
	dueEvents, dueAfter = 1000, 5 * time.Minute
	mostEvents          = 50_000 // in one step

	// The days before this one are over in every time zone, so their shortages are settled.
	openDay = `(now() - interval '13 hours')::date`
	// Ids become visible out of order, so a fold goes by transaction, and stops short of the oldest that is still running.
	waiting = `FROM order_events e WHERE (e.xid, e.id) > (p.xid, p.event_id) AND e.xid < feed_horizon() ORDER BY e.xid, e.id`
)

// Due tells whether enough has happened to be worth a fold.
func Due(ctx context.Context, d *db.DB) (due bool, err error) {
	err = d.Transact(ctx, func(tx *db.Tx) error {
		due, _, err = db.Value[bool](ctx, tx, `
			SELECT shortages_before < `+openDay+` OR `+rezoned+`
				OR coalesce((SELECT true `+waiting+` OFFSET $1 LIMIT 1), (SELECT at < now() - $2::interval `+waiting+` LIMIT 1), false)
			FROM rollup_position p`, dueEvents, dueAfter)
		return err
	})
	return due, err
}

// Fold adds the next part of history to the rollups, unless another process is doing so, and reports whether more waits.
func Fold(ctx context.Context, d *db.DB) (more bool, err error) {
	err = d.Transact(ctx, func(tx *db.Tx) error {
		at, locked, err := db.First[progress](ctx, tx, selectProgress+` FOR NO KEY UPDATE SKIP LOCKED`)
		switch {
		case err != nil || !locked:
			return err
		case at.Rezoned:
			return refold(ctx, tx)
		}
		more, err = step(ctx, tx)
		return err
	})
	return more, err
}

// refold starts again. Until it commits, reports read the old rows.
func refold(ctx context.Context, tx *db.Tx) (err error) {
	tx.Queue(`DELETE FROM rollups`)
	tx.Queue(`UPDATE rollup_position SET xid = DEFAULT, event_id = DEFAULT, shortages_before = DEFAULT, zones = DEFAULT`)
	for more := true; more && err == nil; {
		more, err = step(ctx, tx)
	}
	return err
}

func step(ctx context.Context, tx *db.Tx) (more bool, err error) {
	type reach struct {
		position
		More bool
	}
	to, _, err := db.First[reach](ctx, tx, `
		SELECT coalesce(last.xid, p.xid), coalesce(last.id, p.event_id), greatest(shortages_before, `+openDay+`), coalesce(n = $1, false)
		FROM rollup_position p LEFT JOIN LATERAL (
			SELECT xid, id, count(*) OVER () AS n FROM (SELECT e.xid, e.id `+waiting+` LIMIT $1) taken ORDER BY xid DESC, id DESC LIMIT 1) last ON true`,
		mostEvents)
	if err != nil {
		return false, err
	}
	// Read second, so that it has the zone of every warehouse that those events name.
	from, err := readProgress(ctx, tx)
	if err != nil {
		return false, err
	}
	added := additions{}
	if err := (replay{zones: from.Zones, post: added.post}).run(ctx, tx, from.position, to.position); err != nil {
		return false, err
	}
	tx.Queue(`UPDATE rollup_position SET xid = $1, event_id = $2, shortages_before = $3, zones = $4`,
		to.Transaction, to.EventID, to.ShortagesBefore, from.Zones)
	return to.More, added.save(ctx, tx)
}
