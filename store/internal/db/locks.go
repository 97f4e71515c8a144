package db

import (
	"hash/crc32"
	"slices"
)

// The first key of each two-key advisory lock. docs/architecture.md gives the order of all locks.
const (
	LockFence   int32 = iota + 1 // second key: a user's id
	LockKey                      // a hash of an idempotency key
	LockProcess                  // a process's id, held for as long as it lives
	LockCatalog                  // 0
	LockUsers                    // 0
	LockShop                     // a hash of a shop's key: shared to price an order, exclusive to edit the shop
)

// EveryShop is a name of LockShop that all orders share, for an edit that bears on too many shops to name.
// No key is in lower case.
const EveryShop = "every shop"

// LockNames queues an exclusive advisory lock on each name, in an order that is the same for every transaction.
func (tx *Tx) LockNames(kind int32, names []string) {
	tx.lockNames(`SELECT pg_advisory_xact_lock($1, hash) FROM unnest($2::int[]) hash`, kind, names)
}

// ShareNames is LockNames with shared locks.
func (tx *Tx) ShareNames(kind int32, names []string) {
	tx.lockNames(`SELECT pg_advisory_xact_lock_shared($1, hash) FROM unnest($2::int[]) hash`, kind, names)
}

func (tx *Tx) lockNames(sql string, kind int32, names []string) {
	if len(names) == 0 {
		return
	}
	hashes := Column(names, func(name string) int32 { return int32(crc32.ChecksumIEEE([]byte(name)) >> 1) })
	slices.Sort(hashes)
	tx.Queue(sql, kind, slices.Compact(hashes))
}
