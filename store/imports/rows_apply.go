package imports

import (
	"context"
	"encoding/json"
	"hash/maphash"
	"strings"

	"surtido/internal/table"
	"surtido/store/catalog"
	"surtido/store/model"
)

// chunkRows keeps a transaction to tens of milliseconds, so that orders never wait long for its locks.
const chunkRows = 1000

// rowChanges is a kind of file in which each row is one change.
type rowChanges[C any] struct {
	read func(*table.Row) C
	// codes points at the fields that say what a change is about.
	codes func(*C) []*string
	save  func(context.Context, catalog.Batch, []C) ([]catalog.Outcome, error)
}

// entry is a row that has been read.
type entry[C any] struct {
	row     int
	change  C
	err     *model.Error
	repeats int // an earlier row that says the same
}

// mention is the first row about something.
type mention struct {
	row     int
	content uint64
}

// apply lets the first row about anything decide. A later one that says the same is already applied, and one that
// differs is rejected: nobody can tell which was meant, and importing the file again must change nothing.
func (k rowChanges[C]) apply(ctx context.Context, r *run) error {
	mentions, seed := map[string]mention{}, maphash.MakeSeed()
	entries, left := make([]entry[C], 0, chunkRows), r.file.Len
	for row, err := range r.file.Rows() {
		if err != nil {
			return err
		}
		e := entry[C]{row: row.Number, change: k.read(row)}
		if e.err = row.Err(); e.err == nil {
			subject, content, err := k.describe(e.change)
			if err != nil {
				return err
			}
			this := mention{row: e.row, content: maphash.Bytes(seed, content)}
			switch first, seen := mentions[subject]; {
			case !seen:
				mentions[subject] = this
			case first.content == this.content:
				e.repeats = first.row
			default:
				e.err = model.Invalid("import.contradicts", "Row", first.row, "Code", model.Clip(strings.ReplaceAll(subject, "\x00", " "), 60))
			}
		}
		entries = append(entries, e)
		if left--; left == 0 || len(entries) == chunkRows {
			if err := r.chunk(ctx, func(batch catalog.Batch) (tally, error) { return k.saveChunk(ctx, r, batch, entries) }); err != nil {
				return err
			}
			entries = entries[:0]
		}
	}
	return nil
}

// describe gives what a change is about and what it says, whatever the case of its codes.
func (k rowChanges[C]) describe(change C) (subject string, content []byte, err error) {
	var keys []string
	for _, code := range k.codes(&change) {
		*code = model.CodeKey(*code)
		keys = append(keys, *code)
	}
	content, err = json.Marshal(change)
	return strings.Join(keys, "\x00"), content, err
}

func (k rowChanges[C]) saveChunk(ctx context.Context, r *run, batch catalog.Batch, entries []entry[C]) (tally, error) {
	var changes []C
	for _, e := range entries {
		if e.err == nil && e.repeats == 0 {
			changes = append(changes, e.change)
		}
	}
	var outcomes []catalog.Outcome
	var t tally
	if len(changes) > 0 {
		var err error
		if outcomes, err = k.save(ctx, batch, changes); err != nil {
			return t, err
		}
	}
	for _, e := range entries {
		outcome := catalog.Outcome{Err: e.err}
		switch {
		case r.rejected[e.repeats]:
			outcome.Err = model.Invalid("import.repeats_rejected", "Row", e.repeats)
		case e.err == nil && e.repeats == 0:
			outcome, outcomes = outcomes[0], outcomes[1:]
		}
		if outcome.Err != nil {
			r.rejected[e.row] = true
		}
		t.add(e.row, outcome)
	}
	return t, nil
}
