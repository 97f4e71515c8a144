// Package reports tells managers and vendors what was sold, lost and is owed, and reconciles each day's books.
package reports

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/internal/rollup"
)

// Reports reads figures and runs reconciliations.
type Reports struct{ db *db.DB }

// New makes a Reports.
func New(d *db.DB) *Reports { return &Reports{db: d} }

// Operations lists the writes of this area.
func Operations() []gate.Declaration { return []gate.Declaration{reconcile.Declaration} }

// Fold adds the next part of history to the rollups, and reports whether more waits. Reports are exact
// without it: it only keeps them quick.
func (r *Reports) Fold(ctx context.Context) (more bool, err error) { return rollup.Fold(ctx, r.db) }

// FoldIfDue folds all that waits, once that is worth doing. Otherwise it costs one small query.
func (r *Reports) FoldIfDue(ctx context.Context) error {
	more, err := rollup.Due(ctx, r.db)
	for more && err == nil {
		more, err = r.Fold(ctx)
	}
	return err
}
