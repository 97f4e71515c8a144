package gate

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Entry is a journalled write, as its inverse sees it.
type Entry struct {
	ID        int64
	Operation string
	Prior     json.RawMessage
	Result    json.RawMessage
}

// Inverse says how a write is undone: by UndoWith, or by NeedsPerson.
type Inverse struct {
	undo        *func(context.Context, *db.Tx, Entry, int64) error
	needsPerson bool
}

// Undoing is what an inverse works from.
type Undoing[Prior, Out any] struct {
	EntryID    int64 // the write being undone
	ReversalID int64 // the journal entry of this reversal
	Prior      Prior
	Out        Out
}

// UndoWith declares an inverse. It applies opposite deltas and never restores a snapshot, so that
// other people's later writes stay. If it can't, it returns a *model.Error that says why.
func UndoWith[Prior, Out any](undo func(context.Context, *db.Tx, Undoing[Prior, Out]) error) Inverse {
	decoding := func(ctx context.Context, tx *db.Tx, entry Entry, reversalID int64) error {
		undoing := Undoing[Prior, Out]{EntryID: entry.ID, ReversalID: reversalID}
		if entry.Prior != nil {
			if err := json.Unmarshal(entry.Prior, &undoing.Prior); err != nil {
				return fmt.Errorf("journal entry %d: %w", entry.ID, err)
			}
		}
		if err := json.Unmarshal(entry.Result, &undoing.Out); err != nil {
			return fmt.Errorf("journal entry %d: %w", entry.ID, err)
		}
		return undo(ctx, tx, undoing)
	}
	return Inverse{undo: &decoding}
}

// NeedsPerson declares that only a person can tell how to undo the write.
func NeedsPerson() Inverse { return Inverse{needsPerson: true} }

// Automatic reports whether Surtido can undo the write by itself.
func (i Inverse) Automatic() bool { return i.undo != nil }

// Reverser undoes journalled writes, each at most once.
type Reverser struct {
	db       *db.DB
	inverses map[string]Inverse
	then     func(ctx context.Context, tx *db.Tx, entryID int64) error
	reverse  *Operation[int64, reversal]
}

type reversal struct {
	EntryID   int64  `json:"entry_id"`
	Operation string `json:"operation"`
}

// ReversalKey is the journal key of the entry that undid another, less that other's id.
const ReversalKey = "*:reverse:"

// Reversal is the operation of such an entry.
const Reversal = "journal.reverse"

// PersonNeeded is the message key of the refusal to undo a write that has no inverse.
const PersonNeeded = "reversal.needs_person"

// A reversal is tried again later rather than keep its alert waiting.
const reversalLockWait = time.Second

// NewReverser knows the inverses of these operations.
func NewReverser(d *db.DB, operations []Declaration) *Reverser {
	r := &Reverser{db: d, inverses: map[string]Inverse{}}
	for _, operation := range operations {
		r.inverses[operation.Name] = operation.Inverse
	}
	r.reverse = Declare(Reversal, model.ManageSecurity, Each(r.apply), NeedsPerson())
	return r
}

// Then adds a last step to each reversal's transaction.
func (r *Reverser) Then(step func(ctx context.Context, tx *db.Tx, entryID int64) error) *Reverser {
	r.then = step
	return r
}

// Reverse undoes one entry as the system, in a journal entry of its own. Repeating it changes nothing.
func (r *Reverser) Reverse(ctx context.Context, entryID int64) error {
	write := &Write[int64, reversal]{Actor: model.System, Key: fmt.Sprint("reverse:", entryID), SharedKey: true, In: entryID}
	_ = r.reverse.run(ctx, r.db, []*Write[int64, reversal]{write}, runMode{lockWait: reversalLockWait}) // The write keeps the error.
	return write.Err
}

func (r *Reverser) apply(ctx context.Context, tx *db.Tx, write *Write[int64, reversal]) error {
	entry, found, err := db.First[Entry](ctx, tx, `SELECT id, operation, prior, result FROM journal WHERE id = $1`, write.In)
	if err != nil {
		return err
	}
	if !found {
		return model.NotFound("error.not_found")
	}
	inverse := r.inverses[entry.Operation]
	if !inverse.Automatic() {
		return model.Conflict(PersonNeeded)
	}
	write.Out, write.Subject = reversal{entry.ID, entry.Operation}, fmt.Sprint("journal:", entry.ID)
	if err := (*inverse.undo)(ctx, tx, entry, write.ID); err != nil || r.then == nil {
		return err
	}
	return r.then(ctx, tx, entry.ID)
}
