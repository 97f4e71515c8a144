package model

import "slices"

// Stage is a step of the chain.
type Stage string

// The stages, and the hand-over to logistics that follows them.
const (
	StageInvoicing Stage = "invoicing"
	StageStock     Stage = "stock"
	StageDispatch  Stage = "dispatch"
	StageHandover  Stage = "handover"
)

// Stages lists the stages that workers run, in order.
var Stages = []Stage{StageInvoicing, StageStock, StageDispatch}

var chain = append(slices.Clone(Stages), StageHandover)

// Before reports whether s comes earlier in the chain.
func (s Stage) Before(other Stage) bool { return slices.Index(chain, s) < slices.Index(chain, other) }

// Next is what follows one of Stages.
func (s Stage) Next() Stage { return chain[slices.Index(Stages, s)+1] }

// Work is the work of running the stage for an order.
func (s Stage) Work() Work { return Work(s) }

// UndoWork is the work of telling the stage's partner that an order was cancelled.
func (s Stage) UndoWork() Work { return Work(s + ".undo") }

// EscalateWork is the timer that sends an order to a person if its one resume doesn't finish the stage.
func (s Stage) EscalateWork() Work { return Work(s + ".escalate") }

// Cause is why an order stalled.
type Cause string

// The causes.
const (
	CauseStageDown     Cause = "stage_down"
	CauseOrderStuck    Cause = "order_stuck"
	CauseRefused       Cause = "refused"
	CauseHandoverStuck Cause = "handover_stuck"
)
