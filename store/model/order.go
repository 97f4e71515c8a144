package model

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Order is an order and where it stands. Lists leave Lines, Documents and Events empty.
type Order struct {
	ID int64
	Buyer
	SellerID     int64 // the vendor whose sale it is
	PlacedByID   int64
	PlacedByName string
	PlacedAt     time.Time
	JournalID    int64
	SessionID    int64
	ReplacesID   int64
	ReplacedByID int64
	Reference    string
	Currency     string
	Net, Tax     int64

	State     State
	Escalated bool // it has an open item in the inbox

	Lines     []Line
	Documents []Document
	Events    []Event
	Returns   []Return
	Prizes    []Prize

	Chances Chances // only while it is being placed: the prizes that it is large enough for
}

// Buyer is a shop with the warehouse that serves it.
type Buyer struct {
	ShopAccess
	ShopCode      string
	ShopName      string
	ShopBlocked   bool
	ShopLimited   bool // it has a credit limit; known only while an order is being placed
	TermsDays     int
	WarehouseID   int64
	WarehouseCode string
	TimeZone      string
}

// Number is the order's id as people quote it.
func (o *Order) Number() string { return OrderNumber(o.ID) }

// OrderNumber writes an order's id as people quote it: P-000042.
func OrderNumber(id int64) string { return fmt.Sprintf("P-%06d", id) }

// ParseOrderID reads an order's id or number.
func ParseOrderID(text string) (id int64, ok bool) {
	id, err := strconv.ParseInt(strings.TrimPrefix(CodeKey(text), "P-"), 10, 64)
	return id, err == nil && id > 0
}

// Total is net plus tax.
func (o *Order) Total() int64 { return o.Net + o.Tax }

// Money is an amount in the order's currency.
func (o *Order) Money(minor int64) Money { return Money{minor, o.Currency} }

// Status is what the buyer sees. An escalation never takes the order's lock, so it isn't part of State.
func (o *Order) Status() Status {
	if o.Escalated && o.State.Status == StatusPreparing {
		return StatusInReview
	}
	return o.State.Status
}

// Sees reports whether the order is the actor's to read. A vendor keeps sight of their own past sales.
func (a Actor) Sees(order *Order) bool {
	return a.Can(ReadOrders) && (a.Serves(order.ShopAccess) || a.Role == RoleVendor && order.SellerID == a.ID)
}

// MayChange reports whether the actor could amend or cancel the order now.
func (a Actor) MayChange(order *Order) bool {
	return a.Can(WriteOrders) && a.Serves(order.ShopAccess) && order.State.Changeable()
}

// Document returns the order's first document of that kind, or nil.
func (o *Order) Document(kind DocumentKind) *Document {
	for i := range o.Documents {
		if o.Documents[i].Kind == kind {
			return &o.Documents[i]
		}
	}
	return nil
}

// Count is how many events of that kind the stage has had.
func (o *Order) Count(kind EventKind, stage Stage) (n int) {
	for _, event := range o.Events {
		if event.Kind == kind && event.Stage == stage {
			n++
		}
	}
	return n
}

// Attempt is the number of the stage's current attempt, from 1.
func (o *Order) Attempt(stage Stage) int { return 1 + o.Count(EventResumed, stage) }

// AwaitsLogistics reports whether the order is ready and logistics hasn't accepted it.
func (o *Order) AwaitsLogistics() bool {
	return o.State.Status == StatusReady && o.Count(EventAccepted, StageHandover) == 0
}

// InChain reports whether a stage, the clearance or the hand-over is still to come. An order held for security is theirs.
func (o *Order) InChain() bool { return o.State.Status == StatusPreparing || o.AwaitsLogistics() }

// PendingWork is the work that an order in the chain needs next.
func (o *Order) PendingWork() Work {
	switch {
	case o.State.Stage != StageHandover:
		return o.State.Stage.Work()
	case o.State.Status == StatusReady:
		return WorkOrderReady
	case o.State.HasLeft():
		return WorkLateOffer
	default:
		return WorkRelease
	}
}

// StageState is how far one stage of an order has got.
type StageState string

// The states of a stage.
const (
	StageWaiting StageState = "waiting" // for an earlier stage
	StagePending StageState = "pending"
	StageStalled StageState = "stalled"
	StageRefused StageState = "refused"
	StageDone    StageState = "done"
	StageUndone  StageState = "undone"
	StageSkipped StageState = "skipped" // the order was cancelled first
)

// StageProgress is one stage of an order, as its events tell it.
type StageProgress struct {
	Stage     Stage
	State     StageState
	Attempt   int
	DoneAt    time.Time
	Document  *Document
	Reference string
}

var (
	stageDocuments = map[Stage]DocumentKind{StageInvoicing: Invoice, StageDispatch: DispatchOrder}
	stageStates    = map[EventKind]StageState{
		EventStalled: StageStalled, EventEscalated: StageStalled, EventRefused: StageRefused,
		EventResumed: StagePending, EventStageDone: StageDone, EventStageUndone: StageUndone,
	}
)

// Progress describes each of Stages.
func (o *Order) Progress() []StageProgress {
	all := make([]StageProgress, len(Stages))
	for i, stage := range Stages {
		p := StageProgress{Stage: stage, State: StageWaiting, Attempt: o.Attempt(stage), Document: o.Document(stageDocuments[stage])}
		if o.State.Stage == stage {
			p.State = StagePending
		}
		for _, event := range o.Events {
			state, changes := stageStates[event.Kind]
			// A signal takes no lock, so it may land just after the stage has finished.
			if event.Stage != stage || !changes || !p.DoneAt.IsZero() && state != StageUndone ||
				event.Kind == EventEscalated && p.State == StageRefused {
				continue
			}
			if p.State = state; state == StageDone {
				p.DoneAt, p.Reference = event.At, event.Detail.Reference
			}
		}
		if o.State.Status == StatusCancelled && p.DoneAt.IsZero() {
			p.State = StageSkipped
		}
		all[i] = p
	}
	return all
}
