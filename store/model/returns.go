package model

import (
	"slices"
	"time"
)

// Return is goods of one order that came back together, under one credit note.
type Return struct {
	At         time.Time
	ActorName  string
	CreditNote string
	Total      int64 // of the credit note
	Lines      []ReturnLine
}

// ReturnLine is units of one product that came back for one reason, and met one fate.
type ReturnLine struct {
	ProductID  int64
	SKU, Name  string
	Units      int64
	WrittenOff bool // otherwise they are back in stock
	Reason     string
}

// Kept is how many units of each product, by id, have not come back.
func (o *Order) Kept() map[int64]int64 {
	kept := make(map[int64]int64, len(o.Lines))
	for _, line := range o.Lines {
		kept[line.ProductID] = line.Units
	}
	for _, r := range o.Returns {
		for _, line := range r.Lines {
			kept[line.ProductID] -= line.Units
		}
	}
	return kept
}

// Credit is what the order's nth return is worth, from 0: the price of all that had come back with it, less the
// price of all that had before. Rounding each by itself could credit more than was invoiced; this way
// the notes never pass the invoice, and equal it when the last unit is back.
func (o *Order) Credit(n int) Totals {
	before, credit := o.priceOf(o.Returns[:n]), o.priceOf(o.Returns[:n+1])
	credit.Net, credit.Tax, credit.Discount = credit.Net-before.Net, credit.Tax-before.Tax, credit.Discount-before.Discount
	for i, part := range before.Rates {
		credit.Rates[i].Net -= part.Net
		credit.Rates[i].Tax -= part.Tax
	}
	credit.Rates = slices.DeleteFunc(credit.Rates, func(part RateTotal) bool { return part.Net == 0 })
	return credit
}

// CreditLine is the units of one product in a credit note. With a discount, Amount may be a minor unit off Line.Net.
type CreditLine struct {
	Line
	Amount int64 // before tax
}

// CreditLines breaks Credit(n) down by product. Their amounts add up to its net.
func (o *Order) CreditLines(n int) (lines []CreditLine) {
	before := o.cameBack(o.Returns[:n])
	for i, line := range o.cameBack(o.Returns[:n+1]) {
		amount := line.Net() - before[i].Net()
		if line.Units -= before[i].Units; line.Units > 0 {
			lines = append(lines, CreditLine{line, amount})
		}
	}
	return lines
}

func (o *Order) priceOf(returns []Return) Totals {
	totals, _ := Price(o.cameBack(returns)) // Part of an order is within the limits that the whole was.
	return totals
}

// cameBack keeps every line of the order, so its price always has the same rates.
func (o *Order) cameBack(returns []Return) []Line {
	kept := (&Order{Lines: o.Lines, Returns: returns}).Kept()
	back := slices.Clone(o.Lines)
	for i := range back {
		back[i].Units -= kept[back[i].ProductID]
	}
	return back
}
