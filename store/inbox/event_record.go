package inbox

import (
	"surtido/store/internal/db"
	"surtido/store/model"
)

// Event is something that a person did to an item, or the undoing of it.
type Event struct {
	Kind    string
	ActorID int64 // zero: the system
	Note    string
}

// Record appends the event that takes a locked item from before to after. The database projects it.
func Record(tx *db.Tx, event Event, before, after Item) {
	changes := map[string]any{"version": after.Version}
	if !after.Equal(before.Holder) {
		changes["department_id"], changes["assignee_id"] = after.DepartmentID, orNull(after.AssigneeID)
		changes["senders"], changes["arrived_at"] = after.Senders, after.ArrivedAt
	}
	if after.Approval != before.Approval {
		changes["asked_by"], changes["verdict"] = orNull(after.AskedBy), orNull(after.Verdict)
	}
	tx.Queue(`INSERT INTO inbox_events (item_id, kind, actor_id, note, changes) VALUES ($1, $2, $3, $4, $5)`,
		before.ID, event.Kind, orNull(event.ActorID), event.Note, changes)
	tx.Publish(model.TopicInbox)
}

func orNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}
