package model

import "time"

// Status is where an order stands, as its buyer sees it.
type Status string

// The statuses.
const (
	StatusPreparing Status = "preparing"
	StatusInReview  Status = "in_review"
	StatusReady     Status = "ready"
	StatusShipped   Status = "shipped"
	StatusDelivered Status = "delivered"
	StatusReturned  Status = "returned" // all of it; see Outside
	StatusCancelled Status = "cancelled"
)

// Statuses lists them in the order of an order's life.
var Statuses = []Status{StatusPreparing, StatusInReview, StatusReady, StatusShipped, StatusDelivered, StatusReturned, StatusCancelled}

// EventKind says what happened to an order.
type EventKind string

// Events that change an order's State.
const (
	EventPlaced    EventKind = "placed"
	EventStageDone EventKind = "stage_done"
	EventHeld      EventKind = "held" // for security's verdict on its device
	EventReady     EventKind = "ready"
	EventCancelled EventKind = "cancelled"

	EventShipped        EventKind = "shipped"
	EventShippingUndone EventKind = "shipping_undone"
	EventDelivered      EventKind = "delivered"
	EventDeliveryUndone EventKind = "delivery_undone"
	EventReturned       EventKind = "returned" // the last of its units
)

// Events that only record.
const (
	EventAsked       EventKind = "asked" // a partner or logistics, for the first time
	EventAccepted    EventKind = "accepted"
	EventRefused     EventKind = "refused"
	EventStalled     EventKind = "stalled"
	EventResumed     EventKind = "resumed" // by the monitor or a person: a new attempt begins
	EventEscalated   EventKind = "escalated"
	EventStageUndone EventKind = "stage_undone"

	EventPartReturned EventKind = "part_returned"
)

// Event is one entry of an order's history.
type Event struct {
	OrderID   int64
	ID        int64
	At        time.Time
	Kind      EventKind
	Stage     Stage
	Attempt   int
	ActorID   int64 // zero: the system
	ActorName string
	Detail    EventDetail
}

// EventDetail holds what only some events have.
type EventDetail struct {
	Reference string `json:"reference,omitempty"` // a partner's, or a person's who finished the stage by hand
	Reason    string `json:"reason,omitempty"`    // in a person's or a partner's own words
	Key       string `json:"key,omitempty"`       // Surtido's own reason, as a message key
	Cause     Cause  `json:"cause,omitempty"`
	Campaign  int64  `json:"campaign,omitempty"` // a prize's; its name is in Reference
	StalledMS int64  `json:"stalled_ms,omitempty"`
}

// State is the projection of an order's events.
type State struct {
	Status Status
	Stage  Stage // the first one not finished
}

// After is the state once the event has happened. Live writes and rebuilds both use it.
func (s State) After(event Event) State {
	switch event.Kind {
	case EventPlaced:
		return State{StatusPreparing, StageInvoicing}
	case EventStageDone:
		s.Stage = event.Stage.Next()
	case EventHeld:
		s.Status = StatusInReview
	case EventReady, EventShippingUndone:
		s.Status = StatusReady
	case EventShipped, EventDeliveryUndone:
		s.Status = StatusShipped
	case EventDelivered:
		s.Status = StatusDelivered
	case EventReturned:
		s.Status = StatusReturned
	case EventCancelled:
		s.Status = StatusCancelled
	default:
	}
	return s
}

// Awaits reports whether the stage is the one that the order needs now.
func (s State) Awaits(stage Stage) bool {
	return s.Stage == stage && (s.Status == StatusPreparing || s.Status == StatusInReview)
}

// Changeable reports whether the order can still be cancelled or amended.
func (s State) Changeable() bool {
	return s.Status == StatusPreparing || s.Status == StatusInReview || s.Status == StatusReady
}
