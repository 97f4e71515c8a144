package books_test

import "slices"

// This file is what the books should say. It uses nothing of Surtido's, and works every figure out afresh from what was done.

const openingStock = 70

var skus = []string{"A", "B", "C"}

// terms are a product's, with rates in hundredths of a percent.
type terms struct{ price, tax, discount int64 }

// basket is units of each product, in the order of skus.
type basket [3]int64

type amounts struct{ net, tax int64 }

func (a amounts) total() int64 { return a.net + a.tax }

func halfUp(amount, rate int64) int64 { return (2*amount*rate + 10_000) / 20_000 }

func cost(units basket, at [3]terms) (a amounts) {
	byRate := map[int64]int64{}
	for i, t := range at {
		byRate[t.tax] += halfUp(units[i]*t.price, 10_000-t.discount)
	}
	for rate, net := range byRate {
		a.net, a.tax = a.net+net, a.tax+halfUp(net, rate)
	}
	return a
}

type progress int

const (
	placed progress = iota
	invoiced
	deducted
	ready
	shipped
	delivered
)

type order struct {
	id                     int64
	shop                   *shop
	units, back, restocked basket
	terms                  [3]terms
	at                     progress
	cancelled              bool
	notes                  []amounts
	collection             *payment
	offer                  *offer // of its prize
	prize                  string // its state
}

func (o *order) cost() amounts    { return cost(o.units, o.terms) }
func (o *order) changeable() bool { return !o.cancelled && o.at < shipped }
func (o *order) out() bool        { return o.at >= shipped && o.back != o.units }
func (o *order) holdsPrize() bool { return o.prize == "won" || o.prize == "handed_over" }

func (o *order) credited() (a amounts) {
	for _, note := range o.notes {
		a.net, a.tax = a.net+note.net, a.tax+note.tax
	}
	return a
}

// takeBack credits the price of all that is back, less what has been credited.
func (o *order) takeBack(units basket) {
	for i := range units {
		o.back[i] += units[i]
	}
	all, before := cost(o.back, o.terms), o.credited()
	o.notes = append(o.notes, amounts{all.net - before.net, all.tax - before.tax})
	if o.prize == "won" && o.cost().net-all.net < o.offer.minNet {
		o.prize = "freed"
	}
}

func (o *order) cancel() {
	if o.cancelled = true; o.at >= invoiced {
		o.notes = append(o.notes, o.cost())
	}
	if o.prize == "won" {
		o.prize = "freed"
	}
}

type payment struct {
	id, amount int64 // a refund's is negative
	reversed   bool
}

type shop struct {
	code     string
	id       int64
	cash     bool
	limit    *int64
	balances map[string]int64
	payments []*payment
}

// offer is of units of the last product.
type offer struct{ minNet, units, quantity int64 }

// market is one country: its warehouse has the country's code.
type market struct {
	country, currency string
	terms             [3]terms
	campaignID        int64
	offers            []*offer // the largest order first
	shops             []*shop
	orders            []*order
}

// account gives what a shop owes, and what it has ordered besides.
func (m *market) account(s *shop) (balance, uninvoiced int64) {
	for _, amount := range s.balances {
		balance += amount
	}
	for _, p := range s.payments {
		if !p.reversed {
			balance -= p.amount
		}
	}
	for _, o := range m.orders {
		switch {
		case o.shop != s:
		case o.at >= invoiced:
			balance += o.cost().total() - o.credited().total()
		case !o.cancelled:
			uninvoiced += o.cost().total()
		}
	}
	return balance, uninvoiced
}

func (m *market) used(s *shop) int64 {
	balance, uninvoiced := m.account(s)
	return balance + uninvoiced
}

func (m *market) stock() (onHand, reserved basket) {
	onHand = basket{openingStock, openingStock, openingStock}
	for _, o := range m.orders {
		for i, units := range o.units {
			switch {
			case o.cancelled:
			case o.at >= deducted:
				onHand[i] -= units - o.restocked[i]
			default:
				reserved[i] += units
			}
		}
		switch o.prize {
		case "won":
			reserved[2] += o.offer.units
		case "handed_over":
			onHand[2] -= o.offer.units
		}
	}
	return onHand, reserved
}

// confirm adds an order, in place of old if that is set, or says why not and changes nothing.
func (m *market) confirm(s *shop, units basket, old *order) (made *order, refusal string) {
	made, usedBefore := &order{shop: s, units: units, terms: m.terms}, m.used(s)
	if old == nil {
		old = &order{}
	}
	kept := *old
	old.cancel()
	m.orders = append(m.orders, made)

	onHand, reserved := m.stock()
	// A shop that is past its limit may still confirm what adds nothing to its debt.
	if s.limit != nil && m.used(s) > max(*s.limit, usedBefore) {
		refusal = "credit"
	} else if reserved[0] > onHand[0] || reserved[1] > onHand[1] || reserved[2] > onHand[2] {
		refusal = "stock"
	}
	if refusal != "" {
		*old, m.orders = kept, m.orders[:len(m.orders)-1]
		return nil, refusal
	}
	if !slices.ContainsFunc(m.orders, func(o *order) bool { return o.shop == s && o.holdsPrize() }) {
		m.award(made, onHand[2]-reserved[2])
	}
	return made, ""
}

func (m *market) award(o *order, available int64) {
	for _, f := range m.offers {
		if o.cost().net >= f.minNet && m.awarded(f) < f.quantity && f.units <= available {
			o.offer, o.prize = f, "won"
			return
		}
	}
}

func (m *market) awarded(f *offer) (n int64) {
	for _, o := range m.orders {
		if o.offer == f && o.holdsPrize() {
			n++
		}
	}
	return n
}

// advance is the workers taking every standing order up to a point.
func (m *market) advance(to progress) {
	for _, o := range m.orders {
		if !o.cancelled {
			o.at = max(o.at, to)
		}
	}
}
