package security

import (
	"context"
	"encoding/json"
	"time"

	"surtido/store/model"
)

// Entry is a write in the journal.
type Entry struct {
	ID         int64
	User       // zero: the system
	At         time.Time
	SessionID  int64
	RoleThen   model.Role
	Operation  string
	Permission model.Permission
	Subject    string
	Proper     *bool // nil: not judged, as the system's never are
	Reaction   *Reaction
	// Lists leave these empty.
	Prior, Result json.RawMessage
}

func (e Entry) key() int64 { return e.ID }

// Reaction is how far the undoing of a write has got. A step that hasn't happened has no time.
type Reaction struct {
	Improper   bool         `json:"improper"` // false: security ordered it
	DecidedAt  time.Time    `json:"decided_at"`
	RevokedAt  time.Time    `json:"revoked_at"`
	BlockedAt  time.Time    `json:"blocked_at"`
	ReversedAt time.Time    `json:"reversed_at"`
	AlertedAt  time.Time    `json:"alerted_at"`
	NextTryAt  time.Time    `json:"next_try_at"`
	Failures   int          `json:"failures"`
	Failure    *model.Error `json:"failure"`
	ClosedAt   time.Time    `json:"closed_at"`
	ClosedBy   string       `json:"closer"`
	Note       string       `json:"note"`
}

// ReversalState sums up a Reaction.
type ReversalState string

// The states of a reversal.
const (
	ReversalRunning ReversalState = "running"
	ReversalPending ReversalState = "pending"
	ReversalDone    ReversalState = "done"
	ReversalClosed  ReversalState = "closed"
)

// State is empty for a write that nobody wants undone.
func (r *Reaction) State() ReversalState {
	switch {
	case r == nil:
		return ""
	case !r.ReversedAt.IsZero():
		return ReversalDone
	case !r.ClosedAt.IsZero():
		return ReversalClosed
	case r.Failure != nil:
		return ReversalPending
	default:
		return ReversalRunning
	}
}

func selectEntries(whole bool) string {
	states := `NULL::jsonb, NULL::jsonb`
	if whole {
		states = `j.prior, j.result`
	}
	return `
		SELECT j.id, ` + userColumns + `, j.at, coalesce(j.session_id, 0), coalesce((SELECT role FROM role_history WHERE id = j.role_entry_id), ''),
			j.operation, j.permission, j.subject, (SELECT proper FROM verdicts WHERE journal_id = j.id),
			(SELECT to_jsonb(r) || jsonb_build_object('closer', (SELECT name FROM users WHERE id = r.closed_by)) FROM reactions r WHERE journal_id = j.id),
			` + states + `
		FROM journal j LEFT JOIN users u ON u.id = j.actor_id`
}

// Entry reads one write whole.
func (s *Security) Entry(ctx context.Context, actor model.Actor, id int64) (Entry, error) {
	return readOne[Entry](ctx, s.db, actor, selectEntries(true), "j.id", id)
}
