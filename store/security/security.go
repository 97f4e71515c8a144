// Package security is the second line of defence, off the path of the writes that it watches:
// the detector, the reaction to what it finds, and the console of those who decide.
package security

import (
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
)

// Security judges writes, undoes them, and serves the security console.
type Security struct {
	*gate.Reverser

	// Reactions and people may wait for locks, so they don't share the detector's connections.
	detector, db *db.DB
	operations   []string
}

// New makes a Security that knows the inverses of these operations.
func New(detector, d *db.DB, operations []gate.Declaration) *Security {
	return &Security{
		Reverser: gate.NewReverser(d, operations).Then(markReversed), detector: detector, db: d,
		operations: db.Column(operations, func(o gate.Declaration) string { return o.Name }),
	}
}

// Operations lists security's own writes.
func Operations() []gate.Declaration {
	return []gate.Declaration{
		acknowledge.Declaration, addNote.Declaration, resolve.Declaration,
		endSessions.Declaration, approveDevice.Declaration, undoSessions.Declaration,
		block.Declaration, contain.Declaration, unblock.Declaration,
		retryReversal.Declaration, closeReversal.Declaration,
	}
}
