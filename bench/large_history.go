package main

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"
)

const (
	day   = 24 * time.Hour
	week  = 7 * day
	weeks = 52
	// taxRate is Peru's, in hundredths of a percent.
	taxRate = 1800
)

var lima = time.FixedZone("Lima", -5*60*60)

// history is a year of orders. It is written straight to the tables, since the product would take hours to ship and
// collect them and would date them all today. `surtido verify` judges the result.
type history struct {
	began  time.Time
	shops  []pastShop
	orders []pastOrder
	// firstJournal is the id after those of the imports, and company that of the details on every invoice.
	firstJournal, company int
}

type pastShop struct{ ID, Details, Warehouse, Vendor, VendorRole int }

type pastOrder struct {
	pastShop
	id, shop, terms int
	at              time.Time
	lines           [linesPerOrder]line
	net, tax        int
	status          string
	// paid is when, or zero.
	paid time.Time
}

// Each step of an order's life comes this long after it was placed.
const (
	readyAfter     = 8 * time.Millisecond
	cancelledAfter = time.Hour
	shippedAfter   = day
	deliveredAfter = 2 * day
)

func (o *pastOrder) total() int      { return o.net + o.tax }
func (o *pastOrder) cancelled() bool { return o.status == "cancelled" }
func (o *pastOrder) delivered() bool { return o.status == "delivered" }
func (o *pastOrder) shipped() bool   { return o.status == "shipped" || o.delivered() }

// sessionOf numbers the sessions: each vendor signs in once a week.
func (h *history) sessionOf(o *pastOrder) int {
	return int(o.at.Sub(h.began)/week)*vendors + o.shop/shopsPerVendor + 1
}

// journalOf leaves room after an order's entry for one that cancels or pays it.
func (h *history) journalOf(o *pastOrder) int { return h.firstJournal + 2*o.id }

func planHistory(ctx context.Context, conn *pgx.Conn, orders int) (*history, error) {
	now := time.Now().Add(-time.Minute)
	h := &history{began: now.Add(-weeks * week), orders: make([]pastOrder, orders)}
	if err := conn.QueryRow(ctx, `SELECT (SELECT max(id) + 1 FROM journal), (SELECT max(id) FROM company_details WHERE country = 'PE')`).
		Scan(&h.firstJournal, &h.company); err != nil {
		return nil, err
	}
	rows, _ := conn.Query(ctx, `
		SELECT s.id, d.id, s.warehouse_id, s.vendor_id, r.id FROM shops s JOIN shop_details d ON d.shop_id = s.id JOIN role_history r ON r.user_id = s.vendor_id
		ORDER BY s.id`)
	var err error
	if h.shops, err = pgx.CollectRows(rows, pgx.RowToStructByPos[pastShop]); err != nil {
		return nil, err
	}
	random := rand.New(rand.NewPCG(3, 4))
	for i := range h.orders {
		o := &h.orders[i]
		o.id, o.at, o.shop = i+1, h.began.Add(weeks*week/time.Duration(orders)*time.Duration(i)), random.IntN(largeShops)
		if i%100 == 0 {
			o.shop = busyShop
		}
		o.pastShop, o.terms = h.shops[o.shop], termsOf(o.shop)
		o.drawLines(random)
		o.drawFate(random, now)
	}
	return h, nil
}

// drawLines favours the first products: P1 is in one order of ten.
func (o *pastOrder) drawLines(random *rand.Rand) {
	for n := 0; n < linesPerOrder; {
		skew := random.Float64()
		l := line{Product: 1 + int(skew*skew*skew*largeProducts), Units: 1 + random.IntN(24)}
		if !slices.ContainsFunc(o.lines[:n], func(other line) bool { return other.Product == l.Product }) {
			o.lines[n], o.net = l, o.net+l.Units*priceOf(l.Product)
			n++
		}
	}
	o.tax = (o.net*taxRate + 5000) / 10000
}

// drawFate cancels 3% of the orders. One shop on terms in twenty pays three months late.
func (o *pastOrder) drawFate(random *rand.Rand, now time.Time) {
	switch age := now.Sub(o.at); {
	case age > cancelledAfter && random.IntN(100) < 3:
		o.status = "cancelled"
	case age < shippedAfter:
		o.status = "ready"
	case age < deliveredAfter:
		o.status = "shipped"
	default:
		o.status = "delivered"
		paid := o.at.Add(max(deliveredAfter, time.Duration(o.terms-2)*day))
		if o.terms > 0 && o.shop%40 == 23 {
			paid = paid.Add(90 * day)
		}
		if paid.Before(now) {
			o.paid = paid
		}
	}
}
