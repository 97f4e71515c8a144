package db

// The first key of each two-key advisory lock. docs/architecture.md gives the order of all locks.
const (
	LockFence   int32 = iota + 1 // second key: a user's id
	LockKey                      // a hash of an idempotency key
	LockProcess                  // a process's id, held for as long as it lives
	LockCatalog                  // 0
	LockUsers                    // 0
)
