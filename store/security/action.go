package security

import (
	"context"
	"strings"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Target is what an action of the console is about. Exactly one field is set; each leads to one user.
type Target struct {
	AlertID   int64 // with all of its sessions
	SessionID int64
	EntryID   int64
	Login     string
}

// action is the input of every console write and, filled in, its journalled result.
type action struct {
	Login     string        `json:"login"`
	AlertID   int64         `json:"alert_id,omitempty"`
	SessionID int64         `json:"session_id,omitempty"`
	EntryID   int64         `json:"entry_id,omitempty"`
	Verdict   model.Verdict `json:"verdict,omitempty"`
	Note      string        `json:"note,omitempty"`
	Undoing   int           `json:"writes_to_undo,omitempty"`
	BlockedAt time.Time     `json:"blocked_at,omitzero"`

	userID int64
	seen   int
}

type (
	operation   = gate.Operation[action, action]
	actionWrite = gate.Write[action, action]
	undoing     = gate.Undoing[any, action]
)

func declare(name string, apply func(context.Context, *db.Tx, *actionWrite) error, inverse gate.Inverse) *operation {
	return gate.Declare(name, model.ManageSecurity, gate.Each(func(ctx context.Context, tx *db.Tx, write *actionWrite) error {
		write.Out, write.Subject = write.In, "user:"+write.In.Login
		tx.Publish(model.TopicAlerts)
		return apply(ctx, tx, write)
	}), inverse)
}

// declareFenced is for an action that the user's writes in flight must come before.
func declareFenced(name string, apply func(context.Context, *db.Tx, *actionWrite) error, inverse gate.Inverse) *operation {
	return declare(name, apply, inverse).Excluding(func(a action) []int64 { return []int64{a.userID} })
}

// do carries out an action on a target that is the actor's to see.
func (s *Security) do(ctx context.Context, op *operation, actor model.Actor, target Target, a action) (err error) {
	a.Note = strings.TrimSpace(a.Note)
	if err := model.CheckText(a.Note, model.MaxNoteLength); err != nil {
		return err
	}
	user, err := s.userOf(ctx, actor, target)
	if err != nil {
		return err
	}
	a.Login, a.userID, a.AlertID, a.SessionID, a.EntryID = user.Login, user.ID, target.AlertID, target.SessionID, target.EntryID
	return s.act(ctx, op, actor, a)
}

func (s *Security) act(ctx context.Context, op *operation, actor model.Actor, a action) error {
	defer s.breakFence(ctx, a.userID)()
	_, err := op.Do(ctx, s.db, actor, "", a)
	return err
}

func (s *Security) userOf(ctx context.Context, actor model.Actor, target Target) (User, error) {
	where, err := scope(actor)
	if err != nil {
		return User{}, err
	}
	where.And(`u.id = coalesce((SELECT user_id FROM alerts WHERE id = ?), (SELECT user_id FROM sessions WHERE id = ?),
		(SELECT actor_id FROM journal WHERE id = ?), (SELECT id FROM users WHERE key = ?))`,
		target.AlertID, target.SessionID, target.EntryID, model.CodeKey(target.Login))
	return only(db.All[User](ctx, s.db, `SELECT `+userColumns+` FROM users u WHERE `+where.SQL(), where.Args...))
}

// sessionsOf picks the sessions s of the alert $1, or the session $2.
const sessionsOf = `s.id = ANY (ARRAY(SELECT session_id FROM alert_occurrences WHERE alert_id = $1) || $2::bigint)`

// sessionIDs lists the action's sessions s that meet a condition.
func (a action) sessionIDs(ctx context.Context, tx *db.Tx, condition string) ([]int64, error) {
	return db.Values[int64](ctx, tx, `SELECT id FROM sessions s WHERE `+sessionsOf+` AND `+condition, a.AlertID, a.SessionID)
}

// change runs an update that must find its row as the person saw it.
func change(ctx context.Context, tx *db.Tx, stale error, sql string, args ...any) error {
	changed, err := db.Exec(ctx, tx, sql, args...)
	if err == nil && changed == 0 {
		return stale
	}
	return err
}

func requireNote(actor model.Actor, note string) error {
	if err := actor.Require(model.ManageSecurity); err != nil || strings.TrimSpace(note) != "" {
		return err
	}
	return model.Invalid("security.note_required")
}
