package credit

import (
	"cmp"
	"context"
	"time"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// BalanceChange is a debt from before Surtido or, if negative, money in the shop's favour.
// It replaces the shop's balance with the same reference.
type BalanceChange struct {
	Shop, Reference string
	Amount          int64     // as it was when it came to Surtido, whatever has been paid since
	Due             time.Time // zero: the one that it has, or else today
}

type balancesSaved struct {
	EntryIDs []int64        `json:"entry_ids"`
	Outcomes []savedOutcome `json:"outcomes"`
}

type savedOutcome struct {
	Changed bool         `json:"changed,omitempty"`
	Err     *model.Error `json:"error,omitempty"`
}

var saveBalances = gate.Declare("balances.save", model.WriteCatalog, gate.Each(applyBalances), gate.UndoWith(undoBalances))

// SaveBalances carries out changes in one transaction, and gives an outcome for each.
func (c *Credit) SaveBalances(ctx context.Context, batch catalog.Batch, changes []BalanceChange) ([]catalog.Outcome, error) {
	write := &gate.Write[[]BalanceChange, balancesSaved]{Actor: batch.Actor, Key: batch.Key, In: changes}
	if !batch.DryRun {
		saveBalances.DoAll(ctx, c.db, write)
	} else if err := saveBalances.Rehearse(ctx, c.db, write); err != nil {
		return nil, err
	}
	return db.Column(write.Out.Outcomes, func(o savedOutcome) catalog.Outcome { return catalog.Outcome{Changed: o.Changed, Err: o.Err} }), write.Err
}

type balanceKey struct {
	shopID    int64
	reference string
}

func (e Entry) balanceKey() balanceKey { return balanceKey{e.ShopID, e.Reference} }

func applyBalances(ctx context.Context, tx *db.Tx, write *gate.Write[[]BalanceChange, balancesSaved]) error {
	shops, err := lockByCode(ctx, tx, write.Actor, db.Column(write.In, func(c BalanceChange) string { return model.CodeKey(c.Shop) })...)
	if err != nil {
		return err
	}
	wanted := db.Column(write.In, func(c BalanceChange) Entry {
		return Entry{ShopID: shops[model.CodeKey(c.Shop)].ShopID, Kind: Balance, Amount: c.Amount, Due: c.Due, Reference: model.CodeKey(c.Reference)}
	})
	standing, err := standingBalances(ctx, tx, wanted)
	if err != nil {
		return err
	}
	var changed []Entry
	seen := map[balanceKey]bool{}
	write.Out.Outcomes = make([]savedOutcome, len(wanted))
	for i, entry := range wanted {
		change, outcome := write.In[i], &write.Out.Outcomes[i]
		if outcome.Err = change.check(entry, seen); outcome.Err != nil {
			continue
		}
		old, exists := standing[entry.balanceKey()]
		entry.Due = cmp.Or(entry.Due, old.Due, dayAt(time.Now(), shops[model.CodeKey(change.Shop)].TimeZone))
		if outcome.Changed = !exists || old.Amount != entry.Amount || !old.Due.Equal(entry.Due); outcome.Changed {
			changed = append(changed, entry)
		}
	}
	if write.Subject, write.Unchanged = "balances", len(changed) == 0; write.Unchanged || tx.Rehearsal {
		return nil
	}
	write.Out.EntryIDs, err = replaceBalances(ctx, newSettlement(tx), Author{write.Actor.ID, write.ID}, changed, standing)
	return err
}

func (c BalanceChange) check(entry Entry, seen map[balanceKey]bool) *model.Error {
	switch {
	case entry.ShopID == 0:
		return model.Invalid("catalog.unknown_shop", "Code", model.Clip(c.Shop, model.MaxCodeLength))
	case entry.Reference == "":
		return model.Invalid("credit.reference_required")
	case c.Amount > model.MaxAmount || c.Amount < -model.MaxAmount:
		return model.Invalid("credit.amount_too_large")
	case seen[entry.balanceKey()]:
		return model.Invalid("credit.reference_repeated", "Reference", model.Clip(entry.Reference, model.MaxCodeLength))
	}
	seen[entry.balanceKey()] = true
	return model.AsError(model.CheckText(c.Reference, model.MaxCodeLength))
}

// standingBalances finds the balances that have these entries' shops and references, and aren't reversed.
func standingBalances(ctx context.Context, tx *db.Tx, like []Entry) (map[balanceKey]Entry, error) {
	latest, err := db.All[Entry](ctx, tx, `
		SELECT e.* FROM unnest($1::bigint[], $2::text[]) asked (shop, name), LATERAL (`+selectEntries+`
			WHERE (shop_id, reference) = (shop, asked.name) AND kind = 'balance' ORDER BY id DESC LIMIT 1) e`,
		db.Column(like, func(e Entry) int64 { return e.ShopID }), db.Column(like, func(e Entry) string { return e.Reference }))
	standing := map[balanceKey]Entry{}
	for _, entry := range latest {
		if entry.ReversedBy == 0 {
			standing[entry.balanceKey()] = entry
		}
	}
	return standing, err
}

// replaceBalances records balances, each after reversing the one that stands in its place, whose payments it takes over.
func replaceBalances(ctx context.Context, s *settlement, by Author, balances []Entry, standing map[balanceKey]Entry) ([]int64, error) {
	var reversals []Entry
	for _, entry := range balances {
		if old, exists := standing[entry.balanceKey()]; exists {
			reversals = append(reversals, old.reversal(""))
		}
	}
	if err := cmp.Or(s.record(ctx, by, reversals), s.record(ctx, by, balances)); err != nil {
		return nil, err
	}
	made := db.Column(balances, func(entry Entry) int64 {
		old := standing[entry.balanceKey()]
		s.heirs[item{EntryID: old.ID}] = item{EntryID: entry.ID}
		return entry.ID
	})
	return made, s.run(ctx)
}
