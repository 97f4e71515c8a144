// Package documents reads invoices and credit notes as they were issued. Package chain issues them.
package documents

import (
	"context"
	"slices"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

// Documents reads documents.
type Documents struct{ db *db.DB }

// New makes a Documents.
func New(d *db.DB) *Documents { return &Documents{db: d} }

// Party is the company or a shop, as a document names it.
type Party struct{ Name, TaxID, Address, Phone string }

// Issued is an invoice or a credit note with all that it says, none of which ever changes.
type Issued struct {
	model.Document
	Company, Shop Party
	Footer        string
	Lines         []model.CreditLine
	Totals        model.Totals
	Return        bool // a credit note for goods that came back; any other is for a cancellation

	// Order is as it stands now: its ShopName may not be Shop's.
	Order *model.Order
}

type parties struct {
	OrderID       int64
	Company, Shop Party
	Footer        string
}

// Get finds an invoice or a credit note by its number. One whose order isn't the actor's to see is not found.
func (d *Documents) Get(ctx context.Context, actor model.Actor, number string) (*Issued, error) {
	if err := actor.Require(model.ReadOrders); err != nil {
		return nil, err
	}
	number = model.CodeKey(number)
	named, found, err := db.First[parties](ctx, d.db, `
		SELECT o.id, json_build_object('Name', c.legal_name, 'TaxID', c.tax_id, 'Address', c.address, 'Phone', c.phone),
			json_build_object('Name', s.name, 'TaxID', s.tax_id, 'Address', s.address, 'Phone', s.phone), c.footer
		FROM documents d JOIN orders o ON o.id = d.order_id JOIN warehouses w ON w.id = o.warehouse_id
		JOIN documents invoice ON invoice.order_id = d.order_id AND invoice.kind = 'invoice'
		JOIN company_details c ON (c.country, c.id) = (w.country, d.company_details_id)
		JOIN shop_details s ON (s.shop_id, s.id) = (o.shop_id, invoice.shop_details_id)
		WHERE d.number = $1`, number)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, model.NotFound("document.not_found")
	}
	orders, err := orderlog.Get(ctx, d.db, named.OrderID)
	if err != nil {
		return nil, err
	}
	if len(orders) == 0 || !actor.Sees(orders[0]) {
		return nil, model.NotFound("document.not_found")
	}
	issued := &Issued{Company: named.Company, Shop: named.Shop, Footer: named.Footer, Order: orders[0]}
	return issued, issued.itemize(number)
}

func (i *Issued) itemize(number string) (err error) {
	order := i.Order
	i.Document = order.Documents[slices.IndexFunc(order.Documents, func(d model.Document) bool { return d.Number == number })]
	if n := slices.IndexFunc(order.Returns, func(r model.Return) bool { return r.CreditNote == number }); n >= 0 {
		i.Return, i.Lines, i.Totals = true, order.CreditLines(n), order.Credit(n)
		return nil
	}
	i.Lines = db.Column(order.Lines, func(l model.Line) model.CreditLine { return model.CreditLine{Line: l, Amount: l.Net()} })
	i.Totals, err = model.Price(order.Lines)
	return err
}
