package catalog

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// record is a row of one of the catalogue's tables. Its JSON names are the table's columns.
type record interface{ identity() string }

// table is how one kind of record is stored and checked.
type table[R record] struct {
	name    string
	key     []string
	columns []string // the rest, but for the version
	// check refuses a record that is wrong in itself, or as a successor to before, which is nil for a new one.
	check func(ctx context.Context, s *scope, before *R, after R) error
	// removable is for records that history never refers to.
	removable bool
	// lock is for records that work outside the catalogue locks too. It takes those locks before they are read.
	lock func(tx *db.Tx, identities []string)
	// permission is WriteCatalog unless it is set.
	permission model.Permission
}

type stored[R record] struct {
	Record  *R
	Version int
}

func list(prefix string, columns ...[]string) string {
	return prefix + strings.Join(slices.Concat(columns...), ", "+prefix)
}

// given reads the records in a statement's first argument as rows of the table.
func (t table[R]) given() string { return `jsonb_populate_recordset(NULL::` + t.name + `, $1) given` }

func (t table[R]) sameKey() string {
	return `(` + list("t.", t.key) + `) = (` + list("given.", t.key) + `)`
}

// load finds the stored records that have the identities of these.
func (t table[R]) load(ctx context.Context, tx *db.Tx, like []R) (map[string]stored[R], error) {
	current := map[string]stored[R]{}
	if len(like) == 0 {
		return current, nil
	}
	wanted, err := json.Marshal(like)
	if err != nil {
		return nil, err
	}
	if t.lock != nil && !tx.Rehearsal {
		t.lock(tx, db.Column(like, R.identity))
	}
	// LIMIT keeps this one index probe a record, however empty the table was when it was planned.
	rows, err := db.All[stored[R]](ctx, tx, `
		SELECT to_json(found), found.version FROM `+t.given()+`,
		LATERAL (SELECT `+list("", t.key, t.columns)+`, version FROM `+t.name+` t WHERE `+t.sameKey()+` LIMIT 1) found`, wanted)
	if err != nil {
		return nil, err
	}
	for _, row := range rows {
		current[(*row.Record).identity()] = row
	}
	return current, nil
}

// write adds or replaces records. Of several with one identity, the last stays.
func (t table[R]) write(tx *db.Tx, records []R) error {
	last := map[string]int{}
	for i, r := range records {
		last[r.identity()] = i
	}
	var final []R
	for i, r := range records {
		if last[r.identity()] == i {
			final = append(final, r)
		}
	}
	all := list("", t.key, t.columns)
	return queueFor(tx, final, `
		INSERT INTO `+t.name+` AS t (`+all+`) SELECT `+all+` FROM `+t.given()+`
		ON CONFLICT (`+list("", t.key)+`) DO UPDATE
		SET (`+list("", t.columns)+`, version) = (`+list("excluded.", t.columns)+`, t.version + 1)`)
}

func (t table[R]) remove(tx *db.Tx, records []R) error {
	return queueFor(tx, records, `DELETE FROM `+t.name+` t USING `+t.given()+` WHERE `+t.sameKey())
}

func queueFor[R record](tx *db.Tx, records []R, sql string) error {
	if len(records) == 0 {
		return nil
	}
	text, err := json.Marshal(records)
	if err == nil {
		tx.Queue(sql, text)
	}
	return err
}
