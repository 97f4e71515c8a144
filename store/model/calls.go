package model

import "time"

// CallTimeout is the longest that Surtido waits for an outside system's answer.
const CallTimeout = 30 * time.Second

// CallTurn is the longest that one slow call keeps the next from being made.
const CallTurn = 2 * time.Second

// Claim is a row of the outbox that one process has in hand.
type Claim struct {
	Subject   int64
	QueuedAt  time.Time
	ClaimedAt time.Time
	Failures  int
}

// Call is a message for an outside system.
type Call struct {
	Claim
	Key  string // the same on every repeat: the webhook-id and the Idempotency-Key
	Type string
	Data any
}

// Answer is what came of a Call. If it was neither accepted nor refused, it failed.
type Answer struct {
	Call
	Accepted  bool
	Refused   bool
	Reference string
	Reason    string // of a refusal or a failure
	Took      time.Duration
}
