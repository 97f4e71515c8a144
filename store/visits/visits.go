// Package visits keeps a vendor's round: the shops that are due each day, and the visits that ended without a sale.
package visits

import (
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
)

// Visits reads rounds and records visits.
type Visits struct{ db *db.DB }

// New makes a Visits.
func New(d *db.DB) *Visits { return &Visits{db: d} }

// Operations lists the writes on visits.
func Operations() []gate.Declaration { return []gate.Declaration{record.Declaration} }

// Reason is why a visit ended without a sale.
type Reason string

// The reasons.
const (
	Closed  Reason = "closed"
	Absent  Reason = "absent" // whoever buys wasn't there
	Stocked Reason = "stocked"
	NoMoney Reason = "no_money"
	Price   Reason = "price"
	Other   Reason = "other" // needs a note
)

// Reasons lists them all.
var Reasons = []Reason{Closed, Absent, Stocked, NoMoney, Price, Other}
