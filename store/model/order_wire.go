package model

import (
	"strconv"
	"time"
)

// OrderJSON is an order as the API, partners and logistics get it. Amounts have the currency's ISO decimals.
type OrderJSON struct {
	ID             string            `json:"id" example:"42"`
	Number         string            `json:"number" example:"P-000042"`
	Shop           string            `json:"shop" doc:"The shop's code."`
	Warehouse      string            `json:"warehouse" doc:"The warehouse's code."`
	Status         Status            `json:"status" enum:"preparing,in_review,ready,shipped,delivered,cancelled"`
	PlacedAt       time.Time         `json:"placed_at"`
	Reference      string            `json:"reference,omitempty" doc:"The reference that an imported order had in its file."`
	Replaces       string            `json:"replaces,omitempty" doc:"The id of the order that this one amends."`
	ReplacedBy     string            `json:"replaced_by,omitempty"`
	Currency       string            `json:"currency" example:"PEN"`
	Net            string            `json:"net" example:"12.50"`
	Tax            string            `json:"tax" example:"2.25"`
	Total          string            `json:"total" example:"14.75"`
	Lines          []LineJSON        `json:"lines" nullable:"false"`
	Stages         []StageJSON       `json:"stages" nullable:"false"`
	DispatchNumber *string           `json:"dispatch_number"`
	Invoice        *InvoiceJSON      `json:"invoice"`
	CreditNotes    []CreditNoteJSON  `json:"credit_notes" nullable:"false"`
	Shipment       *ShipmentJSON     `json:"shipment"`
	Returned       string            `json:"returned" enum:"none,part,all" doc:"How much of it has come back."`
	Returns        []ReturnJSON      `json:"returns" nullable:"false"`
	Prizes         []PrizeJSON       `json:"prizes" nullable:"false" doc:"Free goods, which are no part of the lines or the totals."`
	MissedPrizes   []MissedPrizeJSON `json:"missed_prizes" nullable:"false"`
}

// LineJSON is a line of an OrderJSON.
type LineJSON struct {
	SKU          string `json:"sku"`
	Name         string `json:"name"`
	Quantity     int64  `json:"quantity" doc:"In units, cases included."`
	Cases        int64  `json:"cases" doc:"The whole cases in quantity."`
	Units        int64  `json:"units" doc:"The loose units left over."`
	UnitsPerCase int64  `json:"units_per_case"`
	Price        string `json:"price" doc:"Of one unit, before discount and tax."`
	TaxRate      string `json:"tax_rate" doc:"A percentage."`
	Discount     string `json:"discount" doc:"The percentage that a campaign took off the price." example:"4"`
	Net          string `json:"net" doc:"After the discount, before tax."`
}

// StageJSON is a stage of an OrderJSON.
type StageJSON struct {
	Stage     Stage      `json:"stage" enum:"invoicing,stock,dispatch"`
	State     StageState `json:"state" enum:"waiting,pending,stalled,refused,done,undone,skipped"`
	Attempt   int        `json:"attempt"`
	DoneAt    time.Time  `json:"done_at,omitzero"`
	Reference string     `json:"reference,omitempty" doc:"The partner's."`
}

// InvoiceJSON is the invoice of an OrderJSON.
type InvoiceJSON struct {
	_         struct{} `nullable:"true"`
	Number    string   `json:"number"`
	Date      string   `json:"date" format:"date"`
	Due       string   `json:"due" format:"date"`
	Total     string   `json:"total"`
	Fiscal    bool     `json:"fiscal" doc:"True only if an invoicing partner gave it a reference."`
	Reference string   `json:"reference,omitempty"`
	PDF       string   `json:"pdf" doc:"The path of its PDF."`
}

// CreditNoteJSON is a credit note of an OrderJSON.
type CreditNoteJSON struct {
	Number string `json:"number"`
	Total  string `json:"total"`
	PDF    string `json:"pdf" doc:"The path of its PDF."`
}

// Wire is the order as outside programs get it.
func (o *Order) Wire() OrderJSON {
	amount := func(minor int64) string { return o.Money(minor).Decimal() }
	wire := OrderJSON{
		ID: wireID(o.ID), Number: o.Number(), Shop: o.ShopCode, Warehouse: o.WarehouseCode, Status: o.OutsideStatus(),
		PlacedAt: o.PlacedAt.UTC(), Reference: o.Reference, Replaces: wireID(o.ReplacesID), ReplacedBy: wireID(o.ReplacedByID),
		Currency: o.Currency, Net: amount(o.Net), Tax: amount(o.Tax), Total: amount(o.Total()),
		Lines: make([]LineJSON, len(o.Lines)), CreditNotes: []CreditNoteJSON{}, Shipment: o.wireShipment(), Returns: o.wireReturns(),
		Returned: o.wireReturned(),
	}
	wire.Prizes, wire.MissedPrizes = o.wirePrizes()
	for i, l := range o.Lines {
		cases, loose := l.InCases()
		wire.Lines[i] = LineJSON{l.SKU, l.Name, l.Units, cases, loose, l.UnitsPerCase, amount(l.Price), l.TaxRate.String(), l.Discount.String(), amount(l.Net())}
	}
	for _, p := range o.Progress() {
		wire.Stages = append(wire.Stages, StageJSON{p.Stage, p.State, p.Attempt, p.DoneAt.UTC(), p.Reference})
	}
	for _, d := range o.Documents {
		switch d.Kind {
		case Invoice:
			wire.Invoice = &InvoiceJSON{
				Number: d.Number, Date: d.Date.Format(time.DateOnly), Due: d.Due.Format(time.DateOnly),
				Total: amount(d.Total()), Fiscal: d.Reference != "", Reference: d.Reference, PDF: wirePDF(d),
			}
		case CreditNote:
			wire.CreditNotes = append(wire.CreditNotes, CreditNoteJSON{d.Number, amount(d.Total()), wirePDF(d)})
		case DispatchOrder:
			wire.DispatchNumber = &d.Number
		}
	}
	return wire
}

func wirePDF(d Document) string { return "/api/v1" + d.Path() + "/pdf" }

func wireID(id int64) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatInt(id, 10)
}
