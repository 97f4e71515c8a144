package credit

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
)

// undoBalances brings back what each balance replaced. One that somebody has changed since stays as they left it.
func undoBalances(ctx context.Context, tx *db.Tx, write gate.Undoing[any, balancesSaved]) error {
	made, err := db.All[Entry](ctx, tx, selectEntries+`WHERE id = ANY ($1)`, write.Out.EntryIDs)
	if err != nil {
		return err
	}
	Lock(tx, db.Column(made, func(e Entry) int64 { return e.ShopID })...)
	standing, err := standingBalances(ctx, tx, made)
	if err != nil {
		return err
	}
	sound, err := soundBalances(ctx, tx, made)
	if err != nil {
		return err
	}
	var restored, withdrawn []Entry
	for _, entry := range made {
		current := standing[entry.balanceKey()]
		switch before, existed := sound[entry.balanceKey()]; {
		case current.JournalID != write.EntryID:
		case existed:
			restored = append(restored, before)
		default:
			withdrawn = append(withdrawn, current.reversal(""))
		}
	}
	s := newSettlement(tx)
	if err := s.record(ctx, Author{JournalID: write.ReversalID}, withdrawn); err != nil {
		return err
	}
	// A copy keeps the write of its original, so that undoing that one finds it.
	_, err = replaceBalances(ctx, s, Author{JournalID: write.ReversalID}, restored, standing)
	return err
}

// soundBalances finds the last version of each balance before these, among those whose own write isn't undone or being undone.
func soundBalances(ctx context.Context, tx *db.Tx, made []Entry) (map[balanceKey]Entry, error) {
	earlier, err := db.All[Entry](ctx, tx, `
		SELECT e.* FROM unnest($1::bigint[], $2::text[], $3::bigint[]) made (shop, name, below), LATERAL (`+selectEntries+`
			WHERE (shop_id, reference) = (shop, made.name) AND kind = 'balance' AND id < below
				AND (SELECT true FROM reactions WHERE journal_id = e.journal_id AND closed_at IS NULL) IS NULL
				AND (SELECT true FROM journal WHERE key = $4 || e.journal_id) IS NULL
			ORDER BY id DESC LIMIT 1) e`,
		db.Column(made, func(e Entry) int64 { return e.ShopID }), db.Column(made, func(e Entry) string { return e.Reference }),
		db.Column(made, func(e Entry) int64 { return e.ID }), gate.ReversalKey)
	sound := map[balanceKey]Entry{}
	for _, entry := range earlier {
		sound[entry.balanceKey()] = entry
	}
	return sound, err
}
