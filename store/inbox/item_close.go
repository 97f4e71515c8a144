package inbox

import (
	"surtido/store/internal/db"
	"surtido/store/model"
)

// Outcome is how an item ended.
type Outcome string

// The outcomes.
const (
	Recovered Outcome = "recovered"
	ByHand    Outcome = "by_hand" // recovered by a person's word
	Cancelled Outcome = "cancelled"
	Refused   Outcome = "refused" // a new item has the reason
)

// Close ends the open items of these orders.
func Close(tx *db.Tx, outcome Outcome, actorID int64, orderIDs ...int64) {
	if len(orderIDs) == 0 {
		return
	}
	if outcome == Recovered && actorID != 0 {
		outcome = ByHand
	}
	tx.Publish(model.TopicInbox)
	tx.Queue(`
		INSERT INTO inbox_events (item_id, kind, actor_id, changes)
		SELECT id, 'closed', nullif($2::bigint, 0), jsonb_build_object('version', version + 1, 'closed_at', clock_timestamp(), 'outcome', $1::text)
		FROM (SELECT id, version FROM inbox_items WHERE order_id = ANY ($3) AND closed_at IS NULL ORDER BY order_id FOR NO KEY UPDATE) locked`,
		outcome, actorID, orderIDs)
}
