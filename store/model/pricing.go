package model

import (
	"cmp"
	"slices"
)

// Limits on an order, far above real use.
const (
	MaxLines     = 2000
	MaxLineUnits = 1_000_000
)

// Quote is the terms on which a product is offered.
type Quote struct {
	Price        int64 // of one unit before tax, in minor units
	TaxRate      Rate
	UnitsPerCase int64
	Discount     Rate // off the price, from a campaign
}

// Line is one product of an order, with its name and terms frozen.
type Line struct {
	ProductID int64
	SKU       string
	Name      string
	Units     int64 // cases included
	Quote
}

// Gross is the line's amount at the list price.
func (l Line) Gross() int64 { return l.Units * l.Price }

// Net is the line's amount after its discount and before tax, rounded half up.
func (l Line) Net() int64 { return (MaxRate - l.Discount).Of(l.Gross()) }

// InCases splits the line into whole cases and loose units. A product sold singly has no cases.
func (l Line) InCases() (cases, loose int64) {
	if l.UnitsPerCase <= 1 {
		return 0, l.Units
	}
	return l.Units / l.UnitsPerCase, l.Units % l.UnitsPerCase
}

// Totals is what a set of lines costs, in minor units.
type Totals struct {
	Net, Tax int64
	Discount int64       // what the discounts took off; Net is already without it
	Rates    []RateTotal // highest rate first
}

// RateTotal is the part of a document taxed at one rate.
type RateTotal struct {
	Rate     Rate
	Net, Tax int64
}

// Total is net plus tax.
func (t Totals) Total() int64 { return t.Net + t.Tax }

// Price is the one pricing function, for carts, orders and documents. Tax is rounded half up, once for each rate.
func Price(lines []Line) (Totals, error) {
	var totals Totals
	for _, line := range lines {
		if totals.Net += line.Net(); line.Units > MaxLineUnits || totals.Net > MaxAmount {
			return Totals{}, Invalid("order.amount_too_large")
		}
		i, found := slices.BinarySearchFunc(totals.Rates, line.TaxRate, func(t RateTotal, rate Rate) int { return cmp.Compare(rate, t.Rate) })
		if !found {
			totals.Rates = slices.Insert(totals.Rates, i, RateTotal{Rate: line.TaxRate})
		}
		totals.Rates[i].Net += line.Net()
		totals.Discount += line.Gross() - line.Net()
	}
	for i, part := range totals.Rates {
		totals.Rates[i].Tax = part.Rate.Of(part.Net)
		totals.Tax += totals.Rates[i].Tax
	}
	return totals, nil
}
