package books_test

import (
	"slices"
	"time"

	"pgregory.net/rapid"

	"surtido/store/campaigns"
	"surtido/store/catalog"
	"surtido/store/credit"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/shipping"
)

// moves has some twice, so that orders get far enough to come back.
func (t *trade) moves() map[string]func(*rapid.T) {
	all := map[string]func(*rapid.T){}
	for name, move := range map[string]func(){
		"": t.checkTotals, "order": t.place, "order too": t.place, "repeat": t.repeat, "amend": t.amend, "cancel": t.cancel,
		"run stages": t.runStages, "send": t.send, "send too": t.send, "step back": t.stepBack,
		"return": t.takeBack, "return too": t.takeBack, "settle a prize": t.settlePrize,
		"pay": t.pay, "refund": t.refund, "reverse": t.reverse, "edit": t.edit,
	} {
		all[name] = func(*rapid.T) { move() }
	}
	return all
}

func (t *trade) edit() {
	switch s := pick(t, "shop", t.shops...); pick(t, "what", "balance", "price", "limit") {
	case "price":
		t.setPrice(pick(t, "product", 0, 1, 2))
	case "limit":
		t.setLimit(s)
	default:
		reference := pick(t, "reference", "OLD-1", "OLD-2")
		s.balances[reference] = pick[int64](t, "balance", 4321, -2500, 0, 15_000)
		due := time.Now().UTC().Truncate(24*time.Hour).AddDate(0, 0, pick(t, "due", -45, 10, -200))
		t.saved(t.c.Credit.SaveBalances(t.r.Context(), t.batch(), []credit.BalanceChange{{Shop: s.code, Reference: reference, Amount: s.balances[reference], Due: due}}))
		t.seen["balance"]++
	}
}

func (t *trade) setPrice(i int) {
	now := &t.terms[i]
	now.price, now.tax = pick[int64](t, "price", 835, 250, 499, 1001, 333, 1, 0), pick[int64](t, "tax", 1900, 1600, 500, 1050, 0)
	t.saved(t.c.Catalog.SavePrices(t.r.Context(), t.batch(), []catalog.PriceChange{{SKU: skus[i], Country: t.country, Price: now.price, TaxRate: catalog.Set(&now.tax)}}))
}

func (t *trade) setLimit(s *shop) {
	t.limit(s, pick(t, "limit", new(int64(30_000)), nil, new(int64(12_000))))
}

func (t *trade) limit(s *shop, limit *int64) {
	s.limit = limit
	t.saved(t.c.Catalog.SaveShops(t.r.Context(), t.batch(), []catalog.ShopChange{{Code: s.code, CreditLimit: catalog.Set(limit)}}))
}

// tighten sometimes sets a limit that adding an amount just reaches, or just passes, until restore is called.
func (t *trade) tighten(s *shop, adds int64) (restore func()) {
	over, before := pick[int64](t, "over the limit by", -1, 1, 0, -1), s.limit
	if over < 0 {
		return func() {}
	}
	t.limit(s, new(max(0, t.used(s)+adds-over)))
	return func() { t.limit(s, before) }
}

func (t *trade) basket() (units basket, lines []orders.Wanted) {
	if pick(t, "large", false, false, false, true) {
		units[pick(t, "product", 2, 1, 0)] = openingStock - t.number("left", 0, 30)
	} else {
		units = basket{t.number("A", 1, 9), t.number("B", 0, 9), t.number("C", 0, 12)}
	}
	for i, perCase := range []int64{1, 4, 10} {
		if units[i] > 0 {
			lines = append(lines, orders.Wanted{SKU: skus[i], Cases: units[i] / perCase, Units: units[i] % perCase})
		}
	}
	return units, lines
}

func (t *trade) place() {
	s := pick(t, "shop", t.shops...)
	units, lines := t.basket()
	defer t.tighten(s, cost(units, t.terms).total())()
	got, err := t.c.Orders.Place(t.r.Context(), t.manager, t.key(), orders.Request{Shop: s.code, Lines: lines})
	t.confirmed("order", s, units, nil, got, err)
}

func (t *trade) repeat() {
	ctx, old := t.r.Context(), t.anOrder(func(*order) bool { return true })
	key := orders.CartKey{Shop: old.shop.code}
	_, err := t.c.Orders.ClearCart(ctx, t.manager, key)
	t.c.Must(err)
	cart, err := t.c.Orders.CartFromOrder(ctx, t.manager, old.id, false)
	t.c.Must(err)
	same(t, "the cart", amounts{cart.Totals.Net, cart.Totals.Tax}, cost(old.units, t.terms))
	var lines []orders.Wanted
	for _, line := range cart.Lines {
		lines = append(lines, orders.Wanted{SKU: line.SKU, Cases: line.Cases, Units: line.Loose, Shown: &line.Quote})
	}
	got, err := t.c.Orders.ConfirmCart(ctx, t.manager, key, cart.Token, lines)
	t.confirmed("repeat", old.shop, old.units, nil, got, err)
}

func (t *trade) amend() {
	old := t.anOrder((*order).changeable)
	units, lines := t.basket()
	defer t.tighten(old.shop, cost(units, t.terms).total()-old.cost().total())()
	got, err := t.c.Orders.Amend(t.r.Context(), t.manager, t.key(), old.id, lines)
	t.confirmed("amendment", old.shop, units, old, got, err)
	t.checkOrder(old)
}

// confirmed has the model decide an order, and compares that with what the store answered.
func (t *trade) confirmed(outcome string, s *shop, units basket, old *order, got *model.Order, err error) {
	made, short := t.confirm(s, units, old)
	if short != "" {
		if !model.IsKind(err, model.KindConflict) || (model.AsError(err).Key == "credit.short") != (short == "credit") {
			t.r.Fatalf("%s is short of %s for %v, and got %v", s.code, short, units, err)
		}
		t.seen["short of "+short]++
		return
	}
	t.c.Must(err)
	made.id = got.ID
	t.checkOrder(made)
	t.seen[outcome]++
	t.count("prize", made.holdsPrize())
	t.count("discount", slices.ContainsFunc(got.Lines, func(l model.Line) bool { return l.Net() < l.Gross() }))
}

func (t *trade) count(outcome string, happened bool) {
	if happened {
		t.seen[outcome]++
	}
}

func (t *trade) cancel() {
	o := t.anOrder((*order).changeable)
	_, err := t.c.Orders.Cancel(t.r.Context(), t.manager, o.id, "")
	t.c.Must(err)
	o.cancel()
	t.checkOrder(o)
	t.count("cancelled before its invoice", o.at == placed)
	t.count("cancelled after its invoice", o.at > placed)
}

func (t *trade) runStages() {
	stages := t.number("stages", 1, 2)
	t.c.RunStages(model.Stages[:stages]...)
	t.advance(progress(stages))
}

func (t *trade) drain() {
	t.c.Drain()
	t.advance(ready)
}

// send ships an order, delivers it, or both.
func (t *trade) send() {
	o := t.anOrder(func(o *order) bool { return o.changeable() || o.out() && o.at == shipped })
	if o.at < shipped {
		t.drain()
		t.c.Mark(&model.Order{ID: o.id}, shipping.Ship)
		if o.at = shipped; !pick(t, "deliver too", true, false) {
			return
		}
	}
	t.c.Mark(&model.Order{ID: o.id}, shipping.Deliver)
	if o.at = delivered; o.shop.cash {
		t.collected(o)
	}
	if t.checkTotals(); o.collection != nil && pick(t, "by mistake", true, false) {
		t.undo(o)
	}
}

// collected is the one place where the model takes a figure from the store, because it doesn't follow which debt each
// payment went to. It holds that figure to what it does know.
func (t *trade) collected(o *order) {
	s, statement := o.shop, t.statement(o.shop)
	last, p := statement.Lines[0], &payment{}
	if last.Kind == credit.Collection && !slices.ContainsFunc(s.payments, func(p *payment) bool { return p.id == last.ID }) {
		p = &payment{id: last.ID, amount: -last.Amount}
	}
	owed, paidBefore := o.cost().total()-o.credited().total(), int64(0)
	for _, earlier := range s.payments {
		if !earlier.reversed {
			paidBefore += max(0, earlier.amount)
		}
	}
	for _, amount := range s.balances {
		paidBefore += max(0, -amount)
	}
	balance, _ := t.account(s)
	if p.amount > min(owed, max(0, balance)) || p.amount < owed-paidBefore || slices.ContainsFunc(statement.Items, func(i credit.Item) bool { return i.OrderID == o.id }) {
		t.r.Fatalf("delivering order %d, of %d, collected %d and left %+v", o.id, owed, p.amount, statement.Account)
	}
	if p.id != 0 {
		s.payments, o.collection = append(s.payments, p), p
		t.seen["collection"]++
	}
}

func (t *trade) stepBack() {
	t.undo(t.anOrder(func(o *order) bool {
		return o.out() && (o.at == delivered || o.back == basket{} && o.prize != "handed_over")
	}))
}

func (t *trade) undo(o *order) {
	step := shipping.UndoShipping
	if o.at == delivered {
		step = shipping.UndoDelivery
	}
	t.c.Mark(&model.Order{ID: o.id}, step)
	if o.at--; o.collection != nil {
		t.count("collection undone", !o.collection.reversed)
		o.collection.reversed, o.collection = true, nil
	}
}

func (t *trade) takeBack() {
	o := t.anOrder((*order).out)
	extent, writtenOff := pick(t, "extent", "some", "some", "all", "too many"), pick(t, "written off", false, true)
	var units basket
	var lines []shipping.Back
	for i, sku := range skus {
		left := o.units[i] - o.back[i]
		switch {
		case left == 0:
		case extent == "all":
			units[i] = left
		case extent == "too many":
			units[i] = left + 1
		case lines == nil:
			units[i] = t.number(sku, 1, left)
		default:
			units[i] = t.number(sku, 0, left)
		}
		if units[i] > 0 {
			lines = append(lines, shipping.Back{SKU: sku, Units: units[i], WrittenOff: writtenOff})
		}
	}
	_, err := t.c.Shipping.Return(t.r.Context(), model.System, t.key(), shipping.Return{Target: t.c.Target(&model.Order{ID: o.id}), Lines: lines})
	if t.accepted(extent != "too many", err) {
		o.takeBack(units)
		for i := range units {
			if !writtenOff {
				o.restocked[i] += units[i]
			}
		}
		t.count("partial return", o.out())
		t.count("all returned", !o.out())
	}
	t.checkOrder(o)
}

// accepted checks that the store did what should be done, and refused the rest.
func (t *trade) accepted(should bool, err error) bool {
	if should {
		t.c.Must(err)
	} else if !model.IsKind(err, model.KindConflict) {
		t.r.Fatalf("it should be refused, and got %v", err)
	}
	return should
}

func (t *trade) settlePrize() {
	o := t.anOrder(func(o *order) bool { return o.prize == "won" })
	to, settle := pick(t, "to", "handed_over", "returned"), t.c.Campaigns.HandOver
	if to == "returned" {
		settle = t.c.Campaigns.Return
	}
	_, err := settle(t.r.Context(), model.System, campaigns.PrizeKey{OrderID: o.id, CampaignID: t.campaignID})
	if t.accepted(to == "returned" || o.at >= shipped, err) {
		o.prize = to
		t.seen["prize settled"]++
	}
	t.checkOrder(o)
}

// pay is in part, in full or beyond, sometimes towards one invoice, and always tapped twice.
func (t *trade) pay() {
	s := pick(t, "shop", t.shops...)
	balance, _ := t.account(s)
	p := credit.NewPayment{Shop: s.code, Amount: max(1, pick(t, "amount", balance/3, balance, 777, balance+5000))}
	aims := []string{""}
	for _, unpaid := range t.statement(s).Unpaid {
		aims = append(aims, unpaid.Reference)
	}
	p.Invoice = pick(t, "invoice", aims...)
	key, made := t.key(), &payment{amount: p.Amount}
	for range 2 {
		receipt, err := t.c.Credit.Pay(t.r.Context(), t.manager, key, p)
		t.c.Must(err)
		made.id = receipt.ID
	}
	s.payments = append(s.payments, made)
	t.seen["payment"]++
}

func (t *trade) refund() {
	s := pick(t, "shop", slices.DeleteFunc(slices.Clone(t.shops), func(s *shop) bool { return t.used(s) >= 0 })...)
	spare := -t.used(s)
	amount := pick(t, "amount", spare, (spare+1)/2, spare+1)
	receipt, err := t.c.Credit.Pay(t.r.Context(), t.manager, t.key(), credit.NewPayment{Shop: s.code, Amount: amount, Refund: true})
	if t.accepted(amount <= spare, err) {
		s.payments = append(s.payments, &payment{id: receipt.ID, amount: -amount})
		t.seen["refund"]++
	}
}

func (t *trade) reverse() {
	p := pick(t, "payment", slices.Concat(t.shops[0].payments, t.shops[1].payments)...)
	_, err := t.c.Credit.Reverse(t.r.Context(), t.manager, t.key(), p.id, "Mistake")
	t.count("payment reversed", t.accepted(!p.reversed, err))
	p.reversed = true
}
