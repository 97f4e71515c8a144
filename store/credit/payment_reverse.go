package credit

import (
	"context"
	"strings"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

type reversing struct {
	EntryID int64
	Reason  string
}

var reverse = gate.Declare("payment.reverse", model.TakePayments, gate.Each(applyReversal), gate.UndoWith(undoReversal))

// Reverse cancels a payment or a refund with a new entry, and gives it as it then stands. Only one reversal of it is accepted.
func (c *Credit) Reverse(ctx context.Context, actor model.Actor, key string, id int64, reason string) (Receipt, error) {
	if _, err := reverse.Do(ctx, c.db, actor, key, reversing{id, strings.TrimSpace(reason)}); err != nil {
		return Receipt{}, err
	}
	return c.Receipt(ctx, actor, id)
}

func applyReversal(ctx context.Context, tx *db.Tx, write *gate.Write[reversing, recorded]) error {
	entry, shop, err := lockEntry(ctx, tx, write.Actor, write.In.EntryID)
	switch {
	case err != nil:
		return err
	case !entry.isMoney():
		return model.NotFound("credit.no_payment")
	case entry.ReversedBy != 0:
		return model.Conflict("credit.already_reversed")
	}
	if err := model.CheckText(write.In.Reason, model.MaxNoteLength); err != nil {
		return err
	}
	entries := []Entry{entry.reversal(write.In.Reason)}
	err = post(ctx, tx, Author{write.Actor.ID, write.ID}, entries...)
	write.Prior, write.Out, write.Subject = summarize(shop, entry), summarize(shop, entries[0]), shop.subject()
	return err
}

// undoPayment reverses a payment, or the copy that now stands for it. If a person has reversed it, that is enough.
func undoPayment(ctx context.Context, tx *db.Tx, write gate.Undoing[any, recorded]) error {
	entry, err := lockLatest(ctx, tx, write.Out.EntryID)
	if err != nil || entry.Kind == Reversal {
		return err
	}
	return post(ctx, tx, Author{JournalID: write.ReversalID}, entry.reversal(""))
}

// undoReversal records the payment again, towards the same debt.
func undoReversal(ctx context.Context, tx *db.Tx, write gate.Undoing[recorded, recorded]) error {
	entry, _, err := lockEntry(ctx, tx, model.System, write.Prior.EntryID)
	if err != nil {
		return err
	}
	if void, err := staysVoid(ctx, tx, entry); err != nil || void {
		return err
	}
	aim, _, err := db.First[item](ctx, tx, `SELECT order_id, entry_id FROM credit_allocations WHERE source_id = $1 ORDER BY id LIMIT 1`, entry.ID)
	if err != nil {
		return err
	}
	entry.ReversesID = write.Out.EntryID
	s, entries := newSettlement(tx), []Entry{entry}
	// The copy keeps the first one's write, so that it is no more cleared than that was.
	if err := s.record(ctx, Author{}, entries); err != nil {
		return err
	}
	s.aims[entries[0].ID] = aim
	return s.run(ctx)
}

// staysVoid reports a reversed entry that must not come back: security is undoing its own write too, or its delivery was undone.
func staysVoid(ctx context.Context, tx *db.Tx, entry Entry) (bool, error) {
	void, _, err := db.Value[bool](ctx, tx, `
		SELECT EXISTS (SELECT FROM reactions WHERE journal_id = $1 AND closed_at IS NULL)
			OR EXISTS (SELECT FROM order_events WHERE order_id = $2 AND kind = 'delivery_undone' AND at > $3)`,
		entry.JournalID, entry.OrderID, entry.At)
	return void, err
}

// lockLatest follows an entry through its reversals and copies, to the last.
func lockLatest(ctx context.Context, tx *db.Tx, id int64) (Entry, error) {
	for {
		entry, _, err := lockEntry(ctx, tx, model.System, id)
		if id = entry.ReversedBy; err != nil || id == 0 {
			return entry, err
		}
	}
}
