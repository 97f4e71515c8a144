package main

import (
	"fmt"
	"time"
)

// table is history's rows for one table. Each but the journal starts empty.
type table struct {
	name, columns string
	write         func(h *history, out *rows)
}

// perOrder makes a table from each order's rows, oldest first.
func perOrder(name, columns string, write func(h *history, o *pastOrder, out *rows)) table {
	return table{name, columns, func(h *history, out *rows) {
		for i := range h.orders {
			write(h, &h.orders[i], out)
		}
	}}
}

// tables has the largest first, since they are written side by side.
var tables = []table{
	{"stock_movements", "warehouse_id, product_id, id, at, kind, on_hand, reserved, unshipped, order_id, note", writeMovements},
	perOrder("order_events", "order_id, id, xid, at, kind, stage, attempt, actor_id", writeEvents),
	perOrder("journal", "id, at, actor_id, session_id, role_entry_id, operation, permission, subject, key, result", writeJournal),
	{"documents", "number, kind, warehouse_id, serial, order_id, issued_at, date, due, net, tax, reference, company_details_id, shop_details_id", writeDocuments},
	perOrder("order_lines", "order_id, product_id, position, units, units_per_case, price, tax_rate, sku, name", func(_ *history, o *pastOrder, out *rows) {
		for i, l := range o.lines {
			out.add(o.id, l.Product, i+1, l.Units, 12, priceOf(l.Product), taxRate, fmt.Sprint("P", l.Product), productName(l.Product))
		}
	}),
	perOrder("orders", "id, shop_id, warehouse_id, vendor_id, placed_by, placed_at, journal_id, session_id, reference, currency, net, tax, terms_days",
		func(h *history, o *pastOrder, out *rows) {
			out.add(o.id, o.ID, o.Warehouse, o.Vendor, o.Vendor, o.at, h.journalOf(o), h.sessionOf(o), "", "PEN", o.net, o.tax, o.terms)
		}),
	perOrder("order_states", "order_id, status, stage", func(_ *history, o *pastOrder, out *rows) { out.add(o.id, o.status, "handover") }),
	perOrder("verdicts", "journal_id, at, proper", func(h *history, o *pastOrder, out *rows) {
		out.add(h.journalOf(o), o.at, "true")
		if o.cancelled() || o.paidOnTerms() {
			out.add(h.journalOf(o)+1, o.at, "true")
		}
	}),
	{"credit_entries", "id, shop_id, kind, amount, at, due, order_id, reference, method, note, actor_id, journal_id", writeEntries},
	perOrder("credit_allocations", "source_id, id, order_id, entry_id, amount", func(_ *history, o *pastOrder, out *rows) {
		if !o.paid.IsZero() {
			out.add(o.id, o.id, o.id, 0, o.total())
		}
	}),
	perOrder("debts", "order_id, entry_id, shop_id, due, owed", writeDebts),
}

func (o *pastOrder) paidOnTerms() bool { return o.terms > 0 && !o.paid.IsZero() }
func (o *pastOrder) due() date         { return date(o.at.AddDate(0, 0, o.terms)) }

func writeMovements(h *history, out *rows) {
	id := 0
	for warehouse := 1; warehouse <= warehouses; warehouse++ {
		for product := 1; product <= largeProducts; product++ {
			id++
			out.add(warehouse, product, id, h.began, "counted", openingStock, 0, 0, nil, "")
		}
	}
	for i := range h.orders {
		o := &h.orders[i]
		move := func(after time.Duration, kind string, onHand, reserved, unshipped int) {
			for _, l := range o.lines {
				id++
				out.add(o.Warehouse, l.Product, id, o.at.Add(after), kind, onHand*l.Units, reserved*l.Units, unshipped*l.Units, o.id, "")
			}
		}
		move(0, "reserved", 0, 1, 0)
		move(readyAfter/2, "deducted", -1, -1, 1)
		if o.cancelled() {
			move(cancelledAfter, "put_back", 1, 1, -1)
			move(cancelledAfter, "released", 0, -1, 0)
		} else if o.shipped() {
			move(shippedAfter, "shipped", 0, 0, -1)
		}
	}
}

func writeEvents(_ *history, o *pastOrder, out *rows) {
	const firstTransaction = 3
	id := o.id * 8
	event := func(after time.Duration, kind, stage string, attempt int, actor any) {
		id++
		out.add(o.id, id, firstTransaction, o.at.Add(after), kind, stage, attempt, actor)
	}
	event(0, "placed", "", 0, o.Vendor)
	for i, stage := range []string{"invoicing", "stock", "dispatch"} {
		event(readyAfter*time.Duration(i+1)/4, "stage_done", stage, 1, nil)
	}
	event(readyAfter, "ready", "", 0, nil)
	event(2*readyAfter, "accepted", "", 0, nil)
	if o.cancelled() {
		event(cancelledAfter, "cancelled", "", 0, o.Vendor)
	}
	if o.shipped() {
		event(shippedAfter, "shipped", "", 0, nil)
	}
	if o.delivered() {
		event(deliveredAfter, "delivered", "", 0, nil)
	}
}

// writeJournal dates a later entry as its order's, since the journal's ids run in the order of time.
func writeJournal(h *history, o *pastOrder, out *rows) {
	entry := func(id int, operation, permission, subject string) {
		out.add(id, o.at, o.Vendor, h.sessionOf(o), o.VendorRole, operation, permission, subject,
			fmt.Sprintf("%d:%016x", o.Vendor, uint64(id)*0x9e3779b97f4a7c15),
			fmt.Sprintf(`{"order_id": %d, "shop": "%s", "total": "%.2f", "lines": %d}`, o.id, shopCode(o.shop), float64(o.total())/100, linesPerOrder))
	}
	entry(h.journalOf(o), "order.place", "orders.write", fmt.Sprint("order:", o.id))
	if o.cancelled() {
		entry(h.journalOf(o)+1, "order.cancel", "orders.write", fmt.Sprint("order:", o.id))
	} else if o.paidOnTerms() {
		entry(h.journalOf(o)+1, "payment.record", "payments.take", "shop:"+shopCode(o.shop))
	}
}

// numbering hands out the numbers of one kind of document.
type numbering struct {
	prefix string
	last   [warehouses + 1]int
}

func (n *numbering) next(warehouse int) (number string, serial int) {
	n.last[warehouse]++
	return fmt.Sprintf("%s-W%d-%06d", n.prefix, warehouse, n.last[warehouse]), n.last[warehouse]
}

func writeDocuments(h *history, out *rows) {
	invoices, dispatches, notes := numbering{prefix: "F"}, numbering{prefix: "D"}, numbering{prefix: "NC"}
	for i := range h.orders {
		o := &h.orders[i]
		issue := func(series *numbering, kind string, after time.Duration, due date, company, shop any) {
			number, serial := series.next(o.Warehouse)
			out.add(number, kind, o.Warehouse, serial, o.id, o.at.Add(after), date(o.at.Add(after)), due, o.net, o.tax, "", company, shop)
		}
		issue(&invoices, "invoice", 0, o.due(), h.company, o.Details)
		issue(&dispatches, "dispatch_order", readyAfter, date(o.at), nil, nil)
		if o.cancelled() {
			issue(&notes, "credit_note", cancelledAfter, date(o.at), h.company, nil)
		}
	}
}

// writeEntries gives an order's one entry the order's id.
func writeEntries(h *history, out *rows) {
	invoices, notes := numbering{prefix: "F"}, numbering{prefix: "NC"}
	for i := range h.orders {
		o := &h.orders[i]
		invoice, _ := invoices.next(o.Warehouse)
		switch {
		case o.cancelled():
			note, _ := notes.next(o.Warehouse)
			out.add(o.id, o.ID, "credit_note", -o.total(), o.at.Add(cancelledAfter), date(o.at.Add(cancelledAfter)), o.id, note, "", "", nil, nil)
		case o.paidOnTerms():
			out.add(o.id, o.ID, "payment", -o.total(), o.paid, date(o.paid), nil, invoice, "transfer", "", o.Vendor, h.journalOf(o)+1)
		case !o.paid.IsZero():
			out.add(o.id, o.ID, "collection", -o.total(), o.paid, date(o.paid), o.id, invoice, "cash", "", nil, nil)
		}
	}
}

func writeDebts(_ *history, o *pastOrder, out *rows) {
	switch {
	case !o.paid.IsZero():
		out.add(o.id, 0, o.ID, o.due(), 0)
		out.add(0, o.id, o.ID, date(o.paid), 0)
	case o.cancelled() && o.terms == 0:
		out.add(o.id, 0, o.ID, nil, 0)
	case o.cancelled():
		out.add(o.id, 0, o.ID, o.due(), 0)
	case o.terms > 0:
		out.add(o.id, 0, o.ID, o.due(), o.total())
	}
}
