// Package inbox holds the orders that wait for a person: append-only events, and their projection.
// What people may do with them is in package support.
package inbox

import (
	"context"
	"slices"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// FirstDepartment is where new items go.
const FirstDepartment = 1

// Item is one stay of an order in the inbox. Its JSON is its row's.
type Item struct {
	ID           int64       `json:"id"`
	OrderID      int64       `json:"order_id"`
	Version      int64       `json:"version"`
	Country      string      `json:"country"`
	Stage        model.Stage `json:"stage"`
	Cause        model.Cause `json:"cause"`
	Reason       string      `json:"reason"`
	StalledSince time.Time   `json:"stalled_since"`
	OpenedAt     time.Time   `json:"opened_at"`
	OutageID     int64       `json:"outage_id"`
	Holder
	Approval
	ClosedAt time.Time `json:"closed_at,omitzero"`
	Outcome  Outcome   `json:"outcome,omitempty"`
}

// IsOpen reports whether the item still needs someone.
func (i Item) IsOpen() bool { return i.Outcome == "" }

// Holder is who has an item.
type Holder struct {
	DepartmentID int64     `json:"department_id"`
	AssigneeID   int64     `json:"assignee_id"` // zero: nobody has claimed it
	Senders      []Sender  `json:"senders"`
	ArrivedAt    time.Time `json:"arrived_at"`
}

// Equal reports whether nothing differs.
func (h Holder) Equal(other Holder) bool {
	return h.DepartmentID == other.DepartmentID && h.AssigneeID == other.AssigneeID &&
		slices.Equal(h.Senders, other.Senders) && h.ArrivedAt.Equal(other.ArrivedAt)
}

// Sender is someone who forwarded an item, and the department that it left.
type Sender struct {
	UserID       int64 `json:"user_id"`
	DepartmentID int64 `json:"department_id"`
}

// Approval is where a request for a second opinion stands.
type Approval struct {
	AskedBy int64   `json:"asked_by"` // zero: no request is waiting
	Verdict Verdict `json:"verdict"`  // on the last request that was answered
}

// Verdict is the answer to a request for approval.
type Verdict string

// The verdicts.
const (
	Approved Verdict = "approved"
	Declined Verdict = "declined"
)

// Lock takes the lock of an order's latest item, open or not, and reads it.
func Lock(ctx context.Context, tx *db.Tx, orderID int64) (item Item, found bool, err error) {
	return db.Value[Item](ctx, tx,
		`SELECT to_jsonb(i) FROM inbox_items i WHERE order_id = $1 ORDER BY id DESC LIMIT 1 FOR NO KEY UPDATE`, orderID)
}
