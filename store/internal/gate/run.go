package gate

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/internal/outbox"
	"surtido/store/model"
)

const (
	maxSet       = 64
	maxKeyLength = 255
)

type runMode struct {
	rehearsal bool
	lockWait  time.Duration // zero: the connection's own
}

// run takes one set through one transaction. If that fails, every write gets the error.
func (op *Operation[In, Out]) run(ctx context.Context, d *db.DB, set []*Write[In, Out], mode runMode) error {
	for _, write := range set {
		*write = Write[In, Out]{Actor: write.Actor, Key: write.Key, SharedKey: write.SharedKey, In: write.In}
		write.Err = op.check(write)
	}
	writes := pending(set)
	if len(writes) == 0 {
		return nil
	}
	err := d.Transact(ctx, func(tx *db.Tx) error {
		tx.Rehearsal = mode.rehearsal
		if mode.lockWait > 0 {
			tx.LimitLockWait(mode.lockWait)
		}
		if err := op.admit(ctx, tx, writes); err != nil {
			return err
		}
		if admitted := pending(writes); len(admitted) > 0 {
			if err := op.apply(ctx, tx, admitted); err != nil {
				return err
			}
		}
		return op.journal(tx, pending(writes))
	})
	if err != nil {
		for _, write := range writes {
			write.Err = err
		}
	}
	return err
}

func (op *Operation[In, Out]) check(write *Write[In, Out]) error {
	if err := write.Actor.Require(op.Permission); err != nil || write.Key == "" {
		return err
	}
	if err := model.CheckText(write.Key, maxKeyLength); err != nil {
		return err
	}
	input, err := json.Marshal(write.In)
	hash := sha256.Sum256(append([]byte(op.Name), input...))
	write.inputHash = hash[:16]
	return err
}

type earlierWrite struct {
	ID        int64
	InputHash []byte
	Result    []byte
}

// admit refuses the writes of dead sessions, replays those already made, and numbers the rest.
func (op *Operation[In, Out]) admit(ctx context.Context, tx *db.Tx, writes []*Write[In, Out]) error {
	var users, excluded, sessions []int64
	var keys []string
	for _, write := range writes {
		if !write.Actor.IsSystem() {
			users, sessions = append(users, write.Actor.ID), append(sessions, write.Actor.SessionID)
		}
		if op.excludes != nil {
			excluded = append(excluded, op.excludes(write.In)...)
		}
		if write.Key != "" {
			keys = append(keys, write.scopedKey())
		}
	}
	var ids []int64
	if !tx.Rehearsal {
		Fence(tx, users, excluded)
		tx.LockNames(db.LockKey, keys) // A repeat waits for the first attempt, and replays instead of competing with it.
		db.CollectValues(tx, &ids, `SELECT nextval('journal_id_seq') FROM generate_series(1, $1)`, len(writes))
	}
	roleEntries, earlier := readRoleEntries(tx, sessions), readEarlier(tx, keys)
	if err := tx.Flush(ctx); err != nil {
		return err
	}

	for i, write := range writes {
		write.roleEntry = roleEntries[[2]int64{write.Actor.ID, write.Actor.SessionID}]
		first, repeated := earlier[write.scopedKey()]
		switch {
		case write.roleEntry == 0 && !write.Actor.IsSystem():
			write.Err = model.Unauthenticated("error.session_ended")
		case repeated && !bytes.Equal(first.InputHash, write.inputHash):
			write.Err = model.Invalid(KeyReused, "Key", write.Key)
		case repeated:
			write.ID, write.Replayed = first.ID, true
			write.Err = json.Unmarshal(first.Result, &write.Out)
		case !tx.Rehearsal:
			write.ID = ids[i]
		}
	}
	if len(earlier) > 0 {
		// The first attempt may have been cut off before a synchronous standby had it. Only a commit that logs something waits for one.
		tx.Queue(`SELECT pg_logical_emit_message(true, 'surtido', '')`)
	}
	return nil
}

// KeyReused is the message key of the refusal of a key that comes again with other input.
const KeyReused = "error.key_reused"

// Fence takes users' fences, in the order of their ids. A write holds its actor's shared; whoever
// ends a session or blocks a user holds it exclusively, so that no write can commit afterwards.
// It must be the first lock of its transaction.
func Fence(tx *db.Tx, shared, exclusive []int64) {
	users := slices.Concat(shared, exclusive)
	if len(users) == 0 {
		return
	}
	slices.Sort(users)
	tx.Queue(`
		SELECT CASE WHEN id = ANY ($3::int[]) THEN pg_advisory_xact_lock($1, id) ELSE pg_advisory_xact_lock_shared($1, id) END
		FROM unnest($2::int[]) id`, db.LockFence, slices.Compact(users), exclusive)
}

// readRoleEntries finds, for each session that is still live, the entry of the role history now in force.
func readRoleEntries(tx *db.Tx, sessions []int64) map[[2]int64]int64 {
	entries := map[[2]int64]int64{}
	if len(sessions) == 0 {
		return entries
	}
	tx.Each(func(row pgx.CollectableRow) error {
		var user, session, entry int64
		err := row.Scan(&user, &session, &entry)
		entries[[2]int64{user, session}] = entry
		return err
	}, `SELECT user_id, id, (SELECT max(h.id) FROM role_history h WHERE h.user_id = s.user_id)
		FROM live_sessions s WHERE id = ANY ($1)`, sessions)
	return entries
}

func readEarlier(tx *db.Tx, keys []string) map[string]earlierWrite {
	earlier := map[string]earlierWrite{}
	if len(keys) == 0 {
		return earlier
	}
	tx.Each(func(row pgx.CollectableRow) error {
		var key string
		var write earlierWrite
		err := row.Scan(&key, &write.ID, &write.InputHash, &write.Result)
		earlier[key] = write
		return err
	}, `SELECT key, id, input_hash, result FROM journal WHERE key = ANY ($1)`, keys)
	return earlier
}

func (op *Operation[In, Out]) journal(tx *db.Tx, writes []*Write[In, Out]) error {
	var ids, actors, sessions, roleEntries, toJudge []int64
	var keys, subjects []string
	var hashes, priors, results [][]byte
	for _, write := range writes {
		prior, err := json.Marshal(write.Prior)
		if err != nil {
			return fmt.Errorf("journal %s: %w", op.Name, err)
		}
		result, err := json.Marshal(write.Out)
		if err != nil {
			return fmt.Errorf("journal %s: %w", op.Name, err)
		}
		ids, roleEntries = append(ids, write.ID), append(roleEntries, write.roleEntry)
		actors, sessions = append(actors, write.Actor.ID), append(sessions, write.Actor.SessionID)
		keys, hashes = append(keys, write.scopedKey()), append(hashes, write.inputHash)
		subjects, priors, results = append(subjects, write.Subject), append(priors, prior), append(results, result)
		if !write.Actor.IsSystem() {
			toJudge = append(toJudge, write.ID)
		}
	}
	if len(ids) == 0 {
		return nil
	}
	tx.Queue(`
		INSERT INTO journal (operation, permission, id, actor_id, session_id, role_entry_id, key, input_hash, subject, prior, result)
		SELECT $1, $2, id, nullif(actor, 0), nullif(session, 0), nullif(role_entry, 0), nullif(key, ''), hash, subject,
			nullif(prior, 'null'), result
		FROM unnest($3::bigint[], $4::bigint[], $5::bigint[], $6::bigint[], $7::text[], $8::bytea[], $9::text[], $10::jsonb[], $11::jsonb[])
			AS w (id, actor, session, role_entry, key, hash, subject, prior, result)`,
		op.Name, op.Permission, ids, actors, sessions, roleEntries, keys, hashes, subjects, priors, results)
	outbox.Add(tx, model.WorkJudge, toJudge...)
	return nil
}

func (w *Write[In, Out]) scopedKey() string {
	switch {
	case w.Key == "":
		return ""
	case w.SharedKey:
		return "*:" + w.Key
	default:
		return strconv.FormatInt(w.Actor.ID, 10) + ":" + w.Key
	}
}

// pending leaves out the writes whose outcome is already settled.
func pending[In, Out any](writes []*Write[In, Out]) []*Write[In, Out] {
	return slices.DeleteFunc(slices.Clone(writes), func(w *Write[In, Out]) bool {
		return w.Err != nil || w.Replayed || w.Unchanged
	})
}

// setLength ends a set before a repeated key: the repeat must find the first one committed.
func setLength[In, Out any](writes []*Write[In, Out]) int {
	seen := map[string]bool{}
	for i, write := range writes {
		key := write.scopedKey()
		if i == maxSet || key != "" && seen[key] {
			return i
		}
		seen[key] = true
	}
	return len(writes)
}
