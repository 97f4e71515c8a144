package rollup

import (
	"context"
	"math"
	"time"

	"surtido/store/internal/db"
)

// position is a place in history: the events up to one in the order of the feed, and the shortages before a day.
type position struct {
	Transaction     uint64
	EventID         int64
	ShortagesBefore time.Time
}

var (
	beginning = position{ShortagesBefore: time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)}
	end       = position{math.MaxInt64, 0, time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)}
)

// progress is what has been folded.
type progress struct {
	position
	// Zones is by warehouse. One whose zone was changed keeps the old one until everything is folded again.
	Zones   map[int64]string
	Rezoned bool
}

const (
	zonesNow = `(SELECT coalesce(jsonb_object_agg(id, time_zone), '{}') FROM warehouses)`
	rezoned  = `NOT ` + zonesNow + ` @> zones`

	selectProgress = `SELECT xid, event_id, shortages_before, ` + zonesNow + ` || zones, ` + rezoned + ` FROM rollup_position`
)

// readProgress gives the beginning if the row was lost, which makes Differing name everything that is folded.
func readProgress(ctx context.Context, tx *db.Tx) (progress, error) {
	at, found, err := db.First[progress](ctx, tx, selectProgress)
	if err == nil && !found {
		at.position = beginning
		at.Zones, _, err = db.Value[map[int64]string](ctx, tx, `SELECT `+zonesNow)
	}
	return at, err
}
