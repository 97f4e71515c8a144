package integrity

import (
	"context"

	"surtido/store/inbox"
	"surtido/store/internal/db"
)

var inboxChecks = []check{
	query("each item of the inbox follows from its events", `SELECT 'order ' || order_id FROM (`+inbox.Drifted+`) drifted`),
	query("each item of the inbox was opened once, and closed at most once", `
		SELECT 'item ' || item_id FROM inbox_events GROUP BY item_id
		HAVING string_agg(kind, ' ' ORDER BY id) !~ '^opened( (?!opened|closed)\w+)*( closed( note| undone)*)?$'`),
	query("nobody answered their own request for approval", `
		SELECT 'item ' || item_id FROM (
			SELECT item_id, kind, actor_id, lag(changes ->> 'asked_by') OVER (PARTITION BY item_id ORDER BY id) AS asker
			FROM inbox_events WHERE changes ? 'asked_by') e
		WHERE kind IN ('approve', 'decline') AND (asker IS NULL OR asker = actor_id::text)`),
}

// rebuildInbox takes all warehouses at once, since it locks only the items that are wrong.
func (i *Integrity) rebuildInbox(ctx context.Context) (Rebuilt, error) {
	result := Rebuilt{Projection: "inbox"}
	err := i.db.TransactBulk(ctx, func(tx *db.Tx) (err error) {
		result.Mended, err = inbox.Rebuild(ctx, tx)
		return err
	})
	return result, err
}
