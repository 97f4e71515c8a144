package credit

import (
	"cmp"
	"context"
	"slices"

	"surtido/store/internal/db"
)

// An item is an order's invoice or an entry. The other id is zero.
type item struct{ OrderID, EntryID int64 }

// An allocation puts money of an entry towards a debt or, if negative, takes it off again.
type allocation struct {
	SourceID int64
	Debt     item
	Amount   int64
}

// A settlement brings locked shops' accounts to rest after their history has grown: no debt is paid
// beyond its amount, a reversed entry neither pays nor is paid, and no money lies idle beside a debt.
type settlement struct {
	tx      *db.Tx
	shops   []int64
	changed []item
	aims    map[int64]item // the debt that an entry's money goes to first
	heirs   map[item]item  // the debt that takes over the payments of a reversed one
}

func newSettlement(tx *db.Tx) *settlement {
	return &settlement{tx: tx, aims: map[int64]item{}, heirs: map[item]item{}}
}

func (s *settlement) run(ctx context.Context) error {
	if len(s.shops) == 0 {
		return nil
	}
	slices.Sort(s.shops)
	s.shops = slices.Compact(s.shops)
	project(s.tx, s.changed)
	s.listCashSales()
	if err := s.release(ctx); err != nil {
		return err
	}
	s.changed = nil
	return s.apply(ctx)
}

// projecting makes the statement that writes the rows of the items that a query names.
func projecting(items string) string {
	return `
	INSERT INTO debts (order_id, entry_id, shop_id, due, owed)
	SELECT h.* FROM (` + items + `) i (order_id, entry_id), LATERAL (
		SELECT * FROM debts_from_history WHERE (order_id, entry_id) = (i.order_id, i.entry_id) LIMIT 1) h
	ON CONFLICT (order_id, entry_id) DO UPDATE SET shop_id = excluded.shop_id, due = excluded.due, owed = excluded.owed`
}

// project works these items out afresh from history.
func project(tx *db.Tx, items []item) {
	if len(items) > 0 {
		orderIDs, entryIDs := idsOf(items)
		tx.Queue(projecting(`SELECT DISTINCT * FROM unnest($1::bigint[], $2::bigint[])`), orderIDs, entryIDs)
	}
}

func idsOf(items []item) (orderIDs, entryIDs []int64) {
	return db.Column(items, func(i item) int64 { return i.OrderID }), db.Column(items, func(i item) int64 { return i.EntryID })
}

// listCashSales gives the shops' cash invoices their rows, and moves each shop's mark up. Orders without a limit take
// no lock, so their ids become visible out of order: the mark stays an hour behind, far longer than a write may last.
func (s *settlement) listCashSales() {
	s.tx.Queue(projecting(`SELECT order_id, 0::bigint FROM unnest($1::bigint[]) shop, unlisted_orders(shop) WHERE invoiced`), s.shops)
	s.tx.Queue(`
		INSERT INTO debt_marks (shop_id, order_id)
		SELECT shop, o.id FROM unnest($1::bigint[]) shop, LATERAL (
			SELECT id FROM orders WHERE shop_id = shop AND placed_at < now() - interval '1 hour'
				AND id > coalesce((SELECT order_id FROM debt_marks WHERE shop_id = shop), 0)
				AND id < coalesce((SELECT min(order_id) FROM unlisted_orders(shop)), 9223372036854775807)
			ORDER BY shop_id DESC, id DESC LIMIT 1) o
		ON CONFLICT (shop_id) DO UPDATE SET order_id = excluded.order_id`, s.shops)
}

// release takes back what reversed entries paid or were paid, and what an invoice was paid beyond its credit notes, latest money first.
func (s *settlement) release(ctx context.Context) error {
	orderIDs, entryIDs := idsOf(s.changed)
	held, err := db.All[struct {
		SourceID, OrderID, EntryID, Amount int64
		Reversed                           bool
		Owed                               int64
	}](ctx, s.tx, `
		SELECT source_id, order_id, entry_id, sum(amount)::bigint,
			(SELECT count(*) > 0 FROM credit_entries WHERE reverses_id = ANY (ARRAY[a.source_id, a.entry_id])),
			coalesce((SELECT owed FROM debts WHERE (order_id, entry_id) = (a.order_id, a.entry_id)), 0)
		FROM (
			SELECT DISTINCT a.* FROM unnest($1::bigint[], $2::bigint[]) i (order_id, entry_id), LATERAL (
				SELECT * FROM credit_allocations WHERE (order_id, entry_id) = (i.order_id, i.entry_id)
				UNION SELECT * FROM credit_allocations WHERE source_id = i.entry_id) a) a
		GROUP BY 1, 2, 3 HAVING sum(amount) > 0 ORDER BY source_id DESC`, orderIDs, entryIDs)
	var released []allocation
	freed := map[item]int64{}
	for _, h := range held {
		debt := item{h.OrderID, h.EntryID}
		if !h.Reversed {
			h.Amount = min(h.Amount, -h.Owed-freed[debt])
		}
		if h.Amount <= 0 {
			continue
		}
		freed[debt] += h.Amount
		released = append(released, allocation{h.SourceID, debt, -h.Amount})
		if heir, ok := s.heirs[debt]; ok {
			s.aims[h.SourceID] = heir
		}
	}
	s.allocate(released)
	return err
}

// apply puts the money in each shop's favour towards its debts.
func (s *settlement) apply(ctx context.Context) error {
	open, err := db.All[Item](ctx, s.tx, selectItems+`
		WHERE (SELECT true FROM debts WHERE shop_id = shop AND owed < 0 LIMIT 1) AND invoiced`+oldestFirst, s.shops)
	var all []allocation
	for len(open) > 0 {
		n := slices.IndexFunc(open, func(i Item) bool { return i.ShopID != open[0].ShopID })
		if n < 0 {
			n = len(open)
		}
		all, open = append(all, match(open[:n], s.aims)...), open[n:]
	}
	s.allocate(all)
	return err
}

// match spends a shop's negative items on its positive ones, which come oldest due first, and lowers both.
func match(items []Item, aims map[int64]item) (made []allocation) {
	var sources []*Item
	debts := map[item]*Item{}
	for i := range items {
		if it := &items[i]; it.Owed < 0 {
			sources = append(sources, it)
		} else {
			debts[it.key()] = it
		}
	}
	slices.SortFunc(sources, func(a, b *Item) int { return cmp.Compare(a.EntryID, b.EntryID) })
	spend := func(source, debt *Item) {
		if amount := min(-source.Owed, debt.Owed); amount > 0 {
			source.Owed, debt.Owed = source.Owed+amount, debt.Owed-amount
			made = append(made, allocation{source.EntryID, debt.key(), amount})
		}
	}
	next := 0
	for _, source := range sources {
		if aim := debts[aims[source.EntryID]]; aim != nil {
			spend(source, aim)
		}
		for source.Owed < 0 && next < len(items) {
			if spend(source, &items[next]); items[next].Owed <= 0 {
				next++
			}
		}
	}
	return made
}

func (s *settlement) allocate(all []allocation) {
	if len(all) == 0 {
		return
	}
	debts := db.Column(all, func(a allocation) item { return a.Debt })
	orderIDs, entryIDs := idsOf(debts)
	s.tx.Queue(`
		INSERT INTO credit_allocations (source_id, order_id, entry_id, amount)
		SELECT * FROM unnest($1::bigint[], $2::bigint[], $3::bigint[], $4::bigint[])`,
		db.Column(all, func(a allocation) int64 { return a.SourceID }), orderIDs, entryIDs,
		db.Column(all, func(a allocation) int64 { return a.Amount }))
	project(s.tx, append(debts, db.Column(all, func(a allocation) item { return item{EntryID: a.SourceID} })...))
}
