package model

// Work is a kind of outbox row. With the id of its subject, it names one pending job.
type Work string

// The kinds of work besides the stages' own, each with its subject.
const (
	WorkJudge          Work = "judge"            // a journal entry
	WorkVerify         Work = "verify"           // a session whose device has yet to be judged
	WorkRelease        Work = "release"          // an order that finished its stages before it was cleared
	WorkOrderReady     Work = "order.ready"      // an order
	WorkLateOffer      Work = "order.ready.late" // an order that shipped before logistics accepted it
	WorkOrderCancelled Work = "order.cancelled"  // an order
	WorkSweep          Work = "sweep"            // none: it is only ever a doorbell
	WorkNotice         Work = "notice"           // a notice for the alert receiver
	WorkPush           Work = "push"             // a notice for a shopkeeper's phone
	WorkImport         Work = "import"           // an upload's job
)
