package model

import (
	"fmt"
	"net/url"
	"time"
)

// DocumentKind names a series. Each warehouse numbers each kind by itself, without gaps.
type DocumentKind string

// The kinds of document.
const (
	Invoice       DocumentKind = "invoice"
	CreditNote    DocumentKind = "credit_note"
	DispatchOrder DocumentKind = "dispatch_order"
)

var documentPrefixes = map[DocumentKind]string{Invoice: "F", CreditNote: "NC", DispatchOrder: "D"}

// Number writes a serial as people quote it: F-LIM-000042.
func (k DocumentKind) Number(warehouseCode string, serial int64) string {
	return fmt.Sprintf("%s-%s-%06d", documentPrefixes[k], CodeKey(warehouseCode), serial)
}

// Document is an invoice, a credit note or a dispatch order.
type Document struct {
	Kind      DocumentKind
	Number    string
	IssuedAt  time.Time
	Date, Due time.Time // local days
	Net, Tax  int64
	Reference string
}

// Total is net plus tax.
func (d Document) Total() int64 { return d.Net + d.Tax }

// Path is the address of an invoice's or a credit note's page.
func (d Document) Path() string { return DocumentPath(d.Number) }

// DocumentPath is Path for a document's number. A warehouse's code, which is part of it, may hold a slash.
func DocumentPath(number string) string { return "/documents/" + url.PathEscape(number) }

// NewDocument dates a document for the whole of an order. It has no number yet.
func NewDocument(kind DocumentKind, order *Order, at time.Time) (Document, error) {
	zone, err := Zone(order.TimeZone)
	if err != nil {
		return Document{}, err
	}
	day := LocalDay(at, zone)
	document := Document{Kind: kind, IssuedAt: at, Date: day, Due: day, Net: order.Net, Tax: order.Tax}
	if kind == Invoice {
		document.Due = day.AddDate(0, 0, order.TermsDays)
	}
	return document, nil
}
