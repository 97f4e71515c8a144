package inbox

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Drifted selects the id and order_id of each item that differs from its events, lacks them, or is missing.
const Drifted = `
	SELECT coalesce(i.id, e.item_id) AS id, coalesce((e.item).order_id, i.order_id) AS order_id
	FROM inbox_items i FULL JOIN (SELECT item_id, inbox_fold(changes ORDER BY id) AS item FROM inbox_events GROUP BY 1) e ON e.item_id = i.id
	WHERE to_jsonb(i) IS DISTINCT FROM to_jsonb(e.item)`

// Rebuild writes the drifted items again from their events, and returns how many there were. It locks no other.
func Rebuild(ctx context.Context, tx *db.Tx) (int64, error) {
	ids, err := db.Values[int64](ctx, tx, `SELECT id FROM (`+Drifted+`) drifted`)
	if err != nil || len(ids) == 0 {
		return 0, err
	}
	tx.Queue(`DELETE FROM inbox_items WHERE id = ANY ($1)`, ids)
	tx.Queue(`
		INSERT INTO inbox_items
		SELECT (item).* FROM (SELECT inbox_fold(changes ORDER BY id) AS item FROM inbox_events WHERE item_id = ANY ($1) GROUP BY item_id) e`, ids)
	tx.Publish(model.TopicInbox)
	return int64(len(ids)), nil
}
