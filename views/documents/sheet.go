// Package documents shows an invoice or a credit note, as a page and as a PDF. Both are drawn from one sheet.
package documents

import (
	"context"
	"slices"
	"strings"

	"surtido/store/documents"
	"surtido/store/model"
	"surtido/views/messages"
)

// sheet is every word and figure of a document, written for its country in the reader's language.
type sheet struct {
	Title, Number string
	Validity      string // the partner's reference, or that there is none
	Company, Shop party
	ShopHeading   string
	Facts         []entry
	Columns       []column
	Rows          []row
	Sums          []entry
	Total         entry
	Footer        []string // paragraphs
}

type party struct {
	Name    string
	Details []string
}

type entry struct{ Label, Value string }

type column struct {
	Label string
	role  role
	write func(model.CreditLine) string
}

// role says how a column is laid out.
type role string

const (
	codeRole   role = "code"
	nameRole   role = "name"
	figureRole role = "figure"
	amountRole role = "amount"
)

func (r role) numeric() bool { return r == figureRole || r == amountRole }

type row struct {
	Cells []string
	// Brief stands in for the code and the figures where there is no room for their columns.
	Brief []string
}

// custom is what a country calls things, and the paper that it prints on.
type custom struct{ taxID, tax, paper string }

var customs = map[string]custom{
	"CO": {"NIT", "IVA", "Letter"}, "MX": {"RFC", "IVA", "Letter"}, "PE": {"RUC", "IGV", "A4"},
	"EC": {"RUC", "IVA", "A4"}, "CL": {"RUT", "IVA", "Letter"},
}

// writer puts a document into words.
type writer struct {
	*documents.Issued
	custom
}

func newSheet(ctx context.Context, issued *documents.Issued) sheet {
	w := writer{issued, customs[issued.Order.Country]}
	s := sheet{
		Title: messages.T(ctx, "selling.document."+string(w.Kind)), Number: w.Number, Validity: messages.T(ctx, "document.not_fiscal"),
		Company: w.party(ctx, w.Company), Shop: w.party(ctx, w.Shop), ShopHeading: messages.T(ctx, "document.customer"),
		Facts: w.facts(ctx), Columns: w.columns(ctx), Sums: w.sums(ctx),
		Total:  entry{messages.T(ctx, "document.total."+string(w.Kind), "Currency", w.Order.Currency), w.money(w.Total())},
		Footer: strings.FieldsFunc(w.Footer, func(r rune) bool { return r == '\n' || r == '\r' }),
	}
	if w.Reference != "" {
		s.Validity = messages.T(ctx, "document.reference", "Reference", w.Reference)
	}
	for _, line := range w.Lines {
		r := row{Brief: w.brief(line)}
		for _, c := range s.Columns {
			r.Cells = append(r.Cells, c.write(line))
		}
		s.Rows = append(s.Rows, r)
	}
	return s
}

// money is the same for every reader, unlike messages.MoneyFor.
func (w writer) money(minor int64) string       { return messages.Money(w.Order.Money(minor)) }
func (w writer) count(n int64) string           { return messages.Number(n, w.Order.Country) }
func (w writer) percent(rate model.Rate) string { return messages.Percent(rate, w.Order.Country) }

func (w writer) party(ctx context.Context, p documents.Party) party {
	named := party{Name: p.Name}
	if p.TaxID != "" {
		named.Details = append(named.Details, w.taxID+" "+p.TaxID)
	}
	if p.Address != "" {
		named.Details = append(named.Details, p.Address)
	}
	if p.Phone != "" {
		named.Details = append(named.Details, messages.T(ctx, "document.phone", "Phone", p.Phone))
	}
	return named
}

func (w writer) facts(ctx context.Context) []entry {
	fact := func(name, value string) entry { return entry{messages.T(ctx, "document.fact."+name), value} }
	facts := []entry{fact("date", messages.Date(ctx, w.Date))}
	switch invoice := w.Order.Document(model.Invoice); {
	case w.Kind == model.CreditNote:
		reason := messages.T(ctx, "document.cancellation")
		if w.Return {
			reason = messages.T(ctx, "document.return")
		}
		facts = append(facts, fact("invoice", invoice.Number), fact("invoice_date", messages.Date(ctx, invoice.Date)), fact("reason", reason))
	case w.Order.TermsDays == 0:
		facts = append(facts, fact("terms", messages.T(ctx, "document.cash")), fact("due", messages.Date(ctx, w.Due)))
	default:
		facts = append(facts, fact("terms", messages.T(ctx, "document.days", "Count", w.Order.TermsDays)), fact("due", messages.Date(ctx, w.Due)))
	}
	return append(facts, fact("order", w.Order.Number()), fact("shop", w.Order.ShopCode))
}

// columns leaves out those that no line has a use for.
func (w writer) columns(ctx context.Context) []column {
	label := func(name string) string { return messages.T(ctx, "document.column."+name) }
	return slices.DeleteFunc([]column{
		{label("code"), codeRole, func(l model.CreditLine) string { return l.SKU }},
		{label("product"), nameRole, func(l model.CreditLine) string { return l.Name }},
		{label("cases"), figureRole, w.cases},
		{label("units"), figureRole, func(l model.CreditLine) string { return w.count(l.Units) }},
		{label("price"), figureRole, func(l model.CreditLine) string { return w.money(l.Price) }},
		{label("discount"), figureRole, w.discount},
		{w.tax, figureRole, func(l model.CreditLine) string { return w.percent(l.TaxRate) }},
		{label("amount"), amountRole, func(l model.CreditLine) string { return w.money(l.Amount) }},
	}, func(c column) bool {
		return !slices.ContainsFunc(w.Lines, func(l model.CreditLine) bool { return c.write(l) != "" })
	})
}

// cases writes 23 units in cases of 10 as "2 × 10 + 3".
func (w writer) cases(l model.CreditLine) string {
	cases, loose := l.InCases()
	if cases == 0 {
		return ""
	}
	text := w.count(cases) + " × " + w.count(l.UnitsPerCase)
	if loose > 0 {
		text += " + " + w.count(loose)
	}
	return text
}

func (w writer) discount(l model.CreditLine) string {
	if l.Discount == 0 {
		return ""
	}
	return w.percent(l.Discount)
}

func (w writer) brief(l model.CreditLine) []string {
	sale := w.count(l.Units) + " × " + w.money(l.Price)
	if l.Discount > 0 {
		sale += " − " + w.discount(l)
	}
	return []string{l.SKU, sale, w.tax + "\u00a0" + w.percent(l.TaxRate)}
}

func (w writer) sums(ctx context.Context) (sums []entry) {
	if off := w.Totals.Discount; off != 0 {
		sums = []entry{{messages.T(ctx, "document.gross"), w.money(w.Net + off)}, {messages.T(ctx, "document.discount"), w.money(-off)}}
	}
	sums = append(sums, entry{messages.T(ctx, "document.net"), w.money(w.Net)})
	for _, part := range w.Totals.Rates {
		label := messages.T(ctx, "document.tax_on", "Tax", w.tax, "Rate", w.percent(part.Rate), "Net", w.money(part.Net))
		sums = append(sums, entry{label, w.money(part.Tax)})
	}
	return sums
}

func (s sheet) heading() string { return s.Title + " " + s.Number }
