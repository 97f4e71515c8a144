package credit

import (
	"context"
	"fmt"
	"math"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Sizes of a statement.
const (
	MaxUnpaid   = 100 // the oldest are listed; the totals count all
	defaultPage = 30
	MaxPage     = 500
)

// Statement is an account with a page of its lines, newest first.
type Statement struct {
	Account
	Unpaid []Unpaid
	Page
}

// Unpaid is an Item with the name that people know it by.
type Unpaid struct {
	Item
	Kind      Kind
	Reference string
}

// Page is part of a statement's lines.
type Page struct {
	Lines []Line
	Next  string // empty after the last
}

// Line is an invoice or an entry, with the balance that it left.
type Line struct {
	Entry
	Date    time.Time // the warehouse's local day
	Balance int64
}

// Query chooses a page of a shop's statement.
type Query struct {
	Shop  string
	After string // a Page's Next
	Limit int
}

// position is where a page begins: below an order and an entry, with the balance there.
type position struct{ order, entry, balance int64 }

const positionFormat = "%d_%d_%d"

// Statement reads a shop's account and a page of its lines, as they were at one moment.
func (c *Credit) Statement(ctx context.Context, actor model.Actor, query Query) (s Statement, _ error) {
	shop, err := c.Shop(ctx, actor, query.Shop)
	if err != nil {
		return s, err
	}
	err = c.db.Snapshot(ctx, func(tx *db.Tx) (err error) {
		if s.Account, err = readAccount(ctx, tx, shop); err != nil {
			return err
		}
		if s.Unpaid, err = describe(ctx, tx, s.Items[:min(len(s.Items), MaxUnpaid)]); err != nil {
			return err
		}
		s.Page, err = query.read(ctx, tx, shop, position{math.MaxInt64, math.MaxInt64, s.Balance()})
		return err
	})
	return s, err
}

// Lines reads a page after the first, without the account.
func (c *Credit) Lines(ctx context.Context, actor model.Actor, query Query) (page Page, _ error) {
	shop, err := c.Shop(ctx, actor, query.Shop)
	if err != nil {
		return page, err
	}
	err = c.db.Snapshot(ctx, func(tx *db.Tx) (err error) {
		page, err = query.read(ctx, tx, shop, position{})
		return err
	})
	return page, err
}

func (q Query) read(ctx context.Context, tx *db.Tx, shop Shop, from position) (Page, error) {
	if q.After != "" {
		if _, err := fmt.Sscanf(q.After, positionFormat, &from.order, &from.entry, &from.balance); err != nil || from.balance == math.MinInt64 {
			return Page{}, model.Invalid("credit.bad_page")
		}
	}
	if q.Limit <= 0 {
		q.Limit = defaultPage
	}
	return readPage(ctx, tx, shop, from, min(q.Limit, MaxPage))
}

func describe(ctx context.Context, tx *db.Tx, items []Item) ([]Unpaid, error) {
	orderIDs, entryIDs := idsOf(db.Column(items, Item.key))
	names, err := db.All[struct {
		Kind      Kind
		Reference string
	}](ctx, tx, `SELECT `+describeItem+` FROM unnest($1::bigint[], $2::bigint[]) WITH ORDINALITY i (order_id, entry_id, n) ORDER BY n`, orderIDs, entryIDs)
	unpaid := make([]Unpaid, len(names))
	for i, name := range names {
		unpaid[i] = Unpaid{items[i], name.Kind, name.Reference}
	}
	return unpaid, err
}

// readPage merges invoices and entries by time. Each comes by its own index, so a page costs the same however old the shop is.
func readPage(ctx context.Context, tx *db.Tx, shop Shop, at position, size int) (page Page, _ error) {
	var invoices []Entry
	db.Collect(tx, &invoices, `
		SELECT 0, o.shop_id, 'invoice', d.net + d.tax, d.issued_at, d.due, o.id, d.number, '', '', 0, 0, 0, ''
		FROM orders o, LATERAL (SELECT * FROM documents WHERE order_id = o.id AND kind = 'invoice' LIMIT 1) d
		WHERE o.shop_id = ANY (ARRAY[$1::bigint]) AND o.id < $2 ORDER BY o.shop_id DESC, o.id DESC LIMIT $3`, shop.ShopID, at.order, size+1)
	entries, err := db.All[Entry](ctx, tx, selectEntries+`
		WHERE shop_id = ANY (ARRAY[$1::bigint]) AND id < $2 ORDER BY shop_id DESC, id DESC LIMIT $3`, shop.ShopID, at.entry, size+1)
	for len(invoices)+len(entries) > 0 && len(page.Lines) < size {
		var e Entry
		if len(entries) == 0 || len(invoices) > 0 && invoices[0].At.After(entries[0].At) {
			e, invoices = invoices[0], invoices[1:]
		} else {
			e, entries = entries[0], entries[1:]
		}
		page.Lines = append(page.Lines, Line{e, dayAt(e.At, shop.TimeZone), at.balance})
		at.balance -= e.Amount
	}
	// What is written after this page must not turn up on the next.
	at.order, at.entry = 0, 0
	if len(invoices) > 0 {
		at.order = invoices[0].OrderID + 1
	}
	if len(entries) > 0 {
		at.entry = entries[0].ID + 1
	}
	if len(invoices)+len(entries) > 0 {
		page.Next = fmt.Sprintf(positionFormat, at.order, at.entry, at.balance)
	}
	return page, err
}
