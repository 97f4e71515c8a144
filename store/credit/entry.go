package credit

import (
	"cmp"
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Kind says what a line of an account is.
type Kind string

// The kinds. All but an invoice are entries.
const (
	Invoice    Kind = "invoice"
	CreditNote Kind = "credit_note"
	Balance    Kind = "balance" // from before Surtido
	Payment    Kind = "payment"
	Collection Kind = "collection" // the payment that delivering a cash order stands for
	Refund     Kind = "refund"     // of money in the shop's favour
	Reversal   Kind = "reversal"
)

// Entry is a line of a shop's account. An invoice has no ID.
type Entry struct {
	ID         int64
	ShopID     int64
	Kind       Kind
	Amount     int64 // what it adds to the debt: a payment is negative
	At         time.Time
	Due        time.Time
	OrderID    int64
	Reference  string
	Method     Method
	Note       string
	ReversesID int64
	ReversedBy int64
	JournalID  int64
	ActorName  string
}

const selectEntries = `
	SELECT id, shop_id, kind, amount, at, due, coalesce(order_id, 0), reference, method, note, coalesce(reverses_id, 0),
		coalesce((SELECT r.id FROM credit_entries r WHERE r.reverses_id = e.id), 0), coalesce(journal_id, 0),
		coalesce((SELECT name FROM users WHERE id = e.actor_id), '')
	FROM credit_entries e `

// Reversible reports whether a person can reverse the entry.
func (e Entry) Reversible() bool { return e.isMoney() && e.ReversedBy == 0 }

// HasDue reports whether the line is a debt with a date of its own.
func (e Entry) HasDue() bool { return e.Kind == Invoice || e.Kind == Balance && e.Amount > 0 }

func (e Entry) isMoney() bool { return e.Kind == Payment || e.Kind == Collection || e.Kind == Refund }

func (e Entry) reversal(note string) Entry {
	return Entry{ShopID: e.ShopID, Kind: Reversal, Amount: -e.Amount, Due: e.Due, Reference: e.Reference, Note: note, ReversesID: e.ID}
}

// Author is who makes entries, and in which journalled write.
type Author struct{ ActorID, JournalID int64 }

// record writes entries of locked shops and gives them their ids. A copy keeps its JournalID. The caller then settles.
func (s *settlement) record(ctx context.Context, by Author, entries []Entry) error {
	if len(entries) == 0 {
		return nil
	}
	ids, err := db.Values[int64](ctx, s.tx, `SELECT nextval('credit_entries_id_seq') FROM generate_series(1, $1)`, len(entries))
	if err != nil {
		return err
	}
	for i := range entries {
		e := &entries[i]
		e.ID, e.JournalID, s.shops = ids[i], cmp.Or(e.JournalID, by.JournalID), append(s.shops, e.ShopID)
		switch e.Kind {
		case CreditNote:
			s.changed = append(s.changed, item{OrderID: e.OrderID})
		case Reversal:
			s.changed = append(s.changed, item{EntryID: e.ReversesID})
		default:
			s.changed = append(s.changed, item{EntryID: e.ID})
		}
	}
	s.tx.Queue(`
		INSERT INTO credit_entries (actor_id, journal_id, id, shop_id, kind, amount, due, order_id, reference, method, note, reverses_id)
		SELECT nullif($1::bigint, 0), nullif(journal, 0), id, shop, kind, amount, due, nullif(order_id, 0), reference, method, note, nullif(reverses, 0)
		FROM unnest($2::bigint[], $3::bigint[], $4::bigint[], $5::text[], $6::bigint[], $7::date[], $8::bigint[], $9::text[], $10::text[], $11::text[], $12::bigint[])
			e (journal, id, shop, kind, amount, due, order_id, reference, method, note, reverses)`,
		by.ActorID, db.Column(entries, func(e Entry) int64 { return e.JournalID }), ids,
		db.Column(entries, func(e Entry) int64 { return e.ShopID }),
		db.Column(entries, func(e Entry) string { return string(e.Kind) }),
		db.Column(entries, func(e Entry) int64 { return e.Amount }),
		db.Column(entries, func(e Entry) time.Time { return e.Due }),
		db.Column(entries, func(e Entry) int64 { return e.OrderID }),
		db.Column(entries, func(e Entry) string { return e.Reference }),
		db.Column(entries, func(e Entry) string { return string(e.Method) }),
		db.Column(entries, func(e Entry) string { return e.Note }),
		db.Column(entries, func(e Entry) int64 { return e.ReversesID }))
	return nil
}

// post records entries of locked shops and settles their accounts.
func post(ctx context.Context, tx *db.Tx, by Author, entries ...Entry) error {
	s := newSettlement(tx)
	if err := s.record(ctx, by, entries); err != nil {
		return err
	}
	return s.run(ctx)
}

// lockEntry locks the shop of an entry that is the actor's to see, and then reads both.
func lockEntry(ctx context.Context, tx *db.Tx, actor model.Actor, id int64) (Entry, Shop, error) {
	tx.Queue(`SELECT FROM shops WHERE id = (SELECT shop_id FROM credit_entries WHERE id = $1) FOR NO KEY UPDATE`, id)
	return readEntry(ctx, tx, actor, id)
}

func readEntry(ctx context.Context, tx *db.Tx, actor model.Actor, id int64) (Entry, Shop, error) {
	var shops []Shop
	db.Collect(tx, &shops, selectShops+`WHERE s.id = (SELECT shop_id FROM credit_entries WHERE id = $1)`, id)
	entry, found, err := db.First[Entry](ctx, tx, selectEntries+`WHERE id = $1`, id)
	if err != nil {
		return Entry{}, Shop{}, err
	}
	if !found || len(shops) == 0 || !actor.Serves(shops[0].ShopAccess) {
		return Entry{}, Shop{}, model.NotFound("credit.no_payment")
	}
	return entry, shops[0], nil
}
