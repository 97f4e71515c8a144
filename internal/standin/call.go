package standin

import (
	"cmp"
	"time"

	"surtido/store/model"
)

// The types of call.
const (
	StageRun      = "stage.run"
	OrderReady    = "order.ready"
	Stalled       = "chain.stalled"
	Escalated     = "chain.escalated"
	UnknownDevice = "security.unknown_device"
	ImproperWrite = "security.improper_write"
)

// Call is a partner call or a webhook.
type Call struct {
	// At is when it was received. ID is the same if it is sent again.
	At time.Time `json:"-"`
	ID string    `json:"-"`

	Type string
	// Timestamp is when Surtido decided to send it.
	Timestamp time.Time
	Data      struct {
		Order        model.OrderJSON
		OrderID      string `json:"order_id"`
		Stage, Cause string

		User, Device, Reversal string
		AlertID                string    `json:"alert_id"`
		JournalID              string    `json:"journal_id"`
		OpenedAt               time.Time `json:"opened_at"`
	}
}

func (c Call) about() string { return cmp.Or(c.Data.Order.ID, c.Data.OrderID, c.Data.User) }

// Distinct counts the calls that aren't repeats of another.
func Distinct(calls []Call) int {
	ids := map[string]bool{}
	for _, call := range calls {
		ids[call.ID] = true
	}
	return len(ids)
}
