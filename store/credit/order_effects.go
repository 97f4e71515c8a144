package credit

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Issued enters the last document of each locked order in its shop's account. An invoice needs no shop's lock:
// its order has counted against the limit all along. A credit note needs it.
func Issued(ctx context.Context, tx *db.Tx, orders []*model.Order) error {
	var onTerms []*model.Order
	var notes []Entry
	for _, order := range orders {
		switch d := order.Documents[len(order.Documents)-1]; {
		case d.Kind == model.Invoice && order.TermsDays > 0:
			onTerms = append(onTerms, order)
		case d.Kind == model.CreditNote:
			notes = append(notes, Entry{ShopID: order.ShopID, Kind: CreditNote, Amount: -d.Total(), Due: d.Date, OrderID: order.ID, Reference: d.Number})
		}
	}
	if len(onTerms) > 0 {
		tx.Queue(`INSERT INTO debts (entry_id, order_id, shop_id, due, owed) SELECT 0, * FROM unnest($1::bigint[], $2::bigint[], $3::date[], $4::bigint[])`,
			db.Column(onTerms, func(o *model.Order) int64 { return o.ID }), shopsOf(onTerms),
			db.Column(onTerms, func(o *model.Order) time.Time { return o.Document(model.Invoice).Due }),
			db.Column(onTerms, (*model.Order).Total))
	}
	if len(notes) == 0 {
		return nil
	}
	return post(ctx, tx, Author{}, notes...)
}

// Delivered records the payment of what is still owed on each cash order. The orders are locked, read whole, and their event is queued.
func Delivered(ctx context.Context, tx *db.Tx, by Author, orders []*model.Order) error {
	return collect(ctx, tx, by, orders, 0)
}

// DeliveryRestored is Delivered as the inverse of a write that undid it. It collects no more than that write
// took back, so an order that was delivered without being paid is still owed.
func DeliveryRestored(ctx context.Context, tx *db.Tx, by Author, orders []*model.Order, undoneBy int64) error {
	return collect(ctx, tx, by, orders, undoneBy)
}

func collect(ctx context.Context, tx *db.Tx, by Author, orders []*model.Order, undoneBy int64) error {
	s, cash := settleCash(tx, orders)
	if len(cash) == 0 {
		return nil
	}
	orderIDs, _ := idsOf(s.changed)
	if err := s.run(ctx); err != nil {
		return err
	}
	unpaid, err := db.All[struct{ OrderID, Owed int64 }](ctx, tx,
		`SELECT order_id, owed FROM unnest($1::bigint[]) id, LATERAL (
			SELECT order_id, least(owed, CASE WHEN $2::bigint <> 0 THEN (
				SELECT coalesce(-sum(amount), 0)::bigint FROM credit_entries c WHERE order_id = debts.order_id AND kind = 'collection'
					AND (SELECT journal_id FROM credit_entries WHERE reverses_id = c.id) = $2) END) AS owed
			FROM debts WHERE (order_id, entry_id) = (id, 0) LIMIT 1) d WHERE owed > 0`, orderIDs, undoneBy)
	if err != nil {
		return err
	}
	entries := make([]Entry, len(unpaid))
	for i, debt := range unpaid {
		order := cash[debt.OrderID]
		entries[i] = Entry{
			ShopID: order.ShopID, Kind: Collection, Amount: -debt.Owed, Due: dayAt(time.Now(), order.TimeZone),
			OrderID: order.ID, Reference: order.Document(model.Invoice).Number, Method: Cash,
		}
	}
	if err := s.record(ctx, by, entries); err != nil {
		return err
	}
	for _, entry := range entries {
		s.aims[entry.ID] = item{OrderID: entry.OrderID}
	}
	return s.run(ctx)
}

// DeliveryUndone reverses what Delivered recorded, unless someone already has.
func DeliveryUndone(ctx context.Context, tx *db.Tx, by Author, orders []*model.Order) error {
	s, cash := settleCash(tx, orders)
	if len(cash) == 0 {
		return nil
	}
	orderIDs, _ := idsOf(s.changed)
	collections, err := db.All[Entry](ctx, tx, selectEntries+`WHERE order_id = ANY ($1) AND kind = 'collection'`, orderIDs)
	if err != nil {
		return err
	}
	var reversals []Entry
	for _, collection := range collections {
		if collection.ReversedBy == 0 {
			reversals = append(reversals, collection.reversal(""))
		}
	}
	if err := s.record(ctx, by, reversals); err != nil {
		return err
	}
	return s.run(ctx)
}

// settleCash locks the shops of those orders that are for cash, and begins a settlement of their invoices.
func settleCash(tx *db.Tx, orders []*model.Order) (*settlement, map[int64]*model.Order) {
	s, cash := newSettlement(tx), map[int64]*model.Order{}
	for _, order := range orders {
		if order.TermsDays == 0 {
			s.shops, s.changed, cash[order.ID] = append(s.shops, order.ShopID), append(s.changed, item{OrderID: order.ID}), order
		}
	}
	Lock(tx, s.shops...)
	return s, cash
}
