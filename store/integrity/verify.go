// Package integrity checks the stored data against its invariants, and rebuilds projections from history.
package integrity

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
)

// Integrity verifies and rebuilds.
type Integrity struct{ db *db.DB }

// New makes an Integrity.
func New(d *db.DB) *Integrity { return &Integrity{db: d} }

// Finding is the result of checking one invariant.
type Finding struct {
	Invariant string
	Broken    int      // how many things break it
	Examples  []string // the first few of them
}

const maxExamples = 5

// check is an invariant, with the search for what breaks it.
type check struct {
	invariant string
	find      func(ctx context.Context, tx *db.Tx, report func(example string)) error
}

// query makes a check from SQL that gives one text for each thing that breaks the invariant.
func query(invariant, sql string, args ...any) check {
	return check{invariant, func(ctx context.Context, tx *db.Tx, report func(string)) error {
		return db.Each(ctx, tx, func(row pgx.CollectableRow) error {
			example, err := pgx.RowTo[string](row)
			report(example)
			return err
		}, sql, args...)
	}}
}

func (c check) run(ctx context.Context, tx *db.Tx) (Finding, error) {
	finding := Finding{Invariant: c.invariant}
	if err := c.find(ctx, tx, func(example string) {
		if finding.Broken++; len(finding.Examples) < maxExamples {
			finding.Examples = append(finding.Examples, example)
		}
	}); err != nil {
		return finding, fmt.Errorf("checking that %s: %w", c.invariant, err)
	}
	return finding, nil
}

func checks() []check {
	return slices.Concat(
		stockChecks,
		orderChecks,
		db.Column(orderRules, orderRule.check),
		documentChecks,
		partyChecks,
		warehouseChecks,
		campaignChecks,
		creditChecks,
		visitChecks,
		inboxChecks,
		reportChecks,
		writePathChecks,
		securityChecks,
	)
}

// Verify checks every invariant in one snapshot, so it is safe while orders flow. It repairs nothing.
func (i *Integrity) Verify(ctx context.Context) (findings []Finding, err error) {
	err = i.db.Snapshot(ctx, func(tx *db.Tx) error {
		// Each check reads whole tables. Statistics from before a big import would have it loop over them.
		tx.Queue(`SET LOCAL enable_nestloop = off`)
		tx.Queue(`SET LOCAL work_mem = '64MB'`)
		tx.Queue(`SET LOCAL max_parallel_workers_per_gather = 2`)
		for _, c := range checks() {
			finding, err := c.run(ctx, tx)
			if err != nil {
				return err
			}
			findings = append(findings, finding)
		}
		return nil
	})
	return findings, err
}

// Broken keeps the findings whose invariant doesn't hold.
func Broken(findings []Finding) []Finding {
	return slices.DeleteFunc(slices.Clone(findings), func(f Finding) bool { return f.Broken == 0 })
}
