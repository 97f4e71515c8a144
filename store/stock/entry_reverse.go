package stock

import (
	"context"
	"strings"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

type reversal struct {
	EntryID int64
	Reason  string
}

var reverse = gate.Declare("stock.reverse", model.WriteStock, gate.Each(applyReversal), gate.UndoWith(undoEntry))

// Reverse undoes a mistaken entry with one of opposite deltas, once, and returns the new entry's id.
// It can't if the units that came in have since been reserved or sold.
func (s *Stock) Reverse(ctx context.Context, actor model.Actor, key string, entryID int64, reason string) (int64, error) {
	made, err := reverse.Do(ctx, s.db, actor, key, reversal{entryID, strings.TrimSpace(reason)})
	return made.EntryID, err
}

func applyReversal(ctx context.Context, tx *db.Tx, write *gate.Write[reversal, entered]) error {
	if err := checkNote(write.In.Reason, true); err != nil {
		return err
	}
	entry, lines, err := readEntry(ctx, tx, write.Actor, write.In.EntryID)
	if err != nil {
		return err
	}
	if entry.Kind == Reversed {
		return model.Conflict("stock.reversal_is_final")
	}
	for _, line := range lines {
		if !write.Actor.WorksIn(line.Country) {
			return model.Forbidden("stock.other_country")
		}
	}
	write.Subject = "stock:" + entry.Warehouse
	if write.Out, err = reverseEntry(ctx, tx, entry, lines, write.Actor.ID, write.ID, 0, write.In.Reason); err == nil && write.Out.EntryID == 0 {
		return model.Conflict("stock.already_reversed", "Number", EntryNumber(entry.ID))
	}
	return err
}

// undoEntry is security's reversal. It leaves alone an entry that a person has reversed already.
func undoEntry(ctx context.Context, tx *db.Tx, write gate.Undoing[any, changes]) error {
	id, _, err := db.Value[int64](ctx, tx, `SELECT id FROM stock_entries WHERE journal_id = $1`, write.EntryID)
	if err != nil {
		return err
	}
	entry, lines, err := readEntry(ctx, tx, model.System, id)
	if err == nil {
		_, err = reverseEntry(ctx, tx, entry, lines, 0, write.ReversalID, write.EntryID, "")
	}
	return err
}

// lastOfChain gives the id and depth of the end of the chain that begins at entry e: the entry, its reversal,
// security's reversal of that, and so on. At an even depth the entry stands.
const lastOfChain = `
	WITH RECURSIVE chain (id, depth) AS (
		SELECT e.id, 0 UNION ALL SELECT next.id, depth + 1 FROM chain JOIN stock_entries next ON next.reverses_id = chain.id)
	SELECT * FROM chain ORDER BY depth DESC LIMIT 1`

// reverseEntry does nothing to an entry that no longer stands. Two reversals take the same stock locks, so the second sees the first.
// undoneID is the write that security is undoing, or zero when a person reverses.
func reverseEntry(ctx context.Context, tx *db.Tx, entry Entry, lines []EntryLine, actorID, journalID, undoneID int64, reason string) (entered, error) {
	made := changes{db.Column(lines, func(l EntryLine) change { return change{Item: l.Item, Place: l.Place, Delta: l.Delta} })}
	levels := Lock(tx, made.items())
	last, _, err := db.First[struct{ ID, Depth int64 }](ctx, tx, `SELECT last.* FROM (SELECT $1::bigint AS id) e, LATERAL (`+lastOfChain+`) last`, entry.ID)
	if err != nil || last.Depth%2 == 1 {
		return entered{}, err
	}
	if undoneID != 0 {
		if made, err = made.notCountedSince(ctx, tx, undoneID); err != nil {
			return entered{}, err
		}
	}
	opposite, err := made.opposite(levels)
	if err != nil {
		return entered{}, err
	}
	entry.Kind, entry.Note, entry.ReversesID = Reversed, reason, last.ID
	return record(ctx, tx, entry, actorID, journalID, opposite)
}
