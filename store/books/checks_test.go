package books_test

import (
	"fmt"
	"slices"

	"surtido/store/credit"
	"surtido/store/model"
)

func same[T comparable](t *trade, what string, got, want T) {
	if got != want {
		t.r.Fatalf("%s, %s: got %+v, want %+v", t.country, what, got, want)
	}
}

func (t *trade) statement(s *shop) credit.Statement {
	statement, err := t.c.Credit.Statement(t.r.Context(), t.manager, credit.Query{Shop: s.code, Limit: credit.MaxPage})
	t.c.Must(err)
	return statement
}

// checkTotals runs after every move.
func (t *trade) checkTotals() {
	for _, s := range t.shops {
		statement := t.statement(s)
		balance, uninvoiced := t.account(s)
		same(t, s.code+"'s balance", statement.Balance(), balance)
		same(t, s.code+"'s orders not yet invoiced", statement.Uninvoiced, uninvoiced)
		same(t, s.code+"'s money in favour", statement.Favour, max(0, -balance))
		if statement.Next == "" {
			for _, line := range statement.Lines {
				balance -= line.Amount
			}
			same(t, s.code+"'s balance before its first line", balance, 0)
		}
		debts, err := t.c.Credit.Debts(t.r.Context(), t.manager, s.id)
		t.c.Must(err)
		same(t, s.code+"'s debt in lists", debts[s.id], credit.Debt{Owed: statement.Debt(), Overdue: statement.Overdue()})
	}
	onHand, reserved := t.stock()
	for i, sku := range skus {
		level := t.c.Level(t.country, sku)
		same(t, sku+" on hand and reserved", [2]int64{level.OnHand, level.Reserved}, [2]int64{onHand[i], reserved[i]})
	}
}

func (t *trade) checkOrder(o *order) *model.Order {
	got, name := t.c.Order(o.id), fmt.Sprint("order ", o.id)
	same(t, name+"'s currency", got.Currency, t.currency)
	same(t, name, amounts{got.Net, got.Tax}, o.cost())
	same(t, name+" is invoiced", got.Document(model.Invoice) != nil, o.at >= invoiced)

	var notes []amounts
	left := o.cost()
	for _, d := range got.Documents {
		if d.Kind != model.CreditNote {
			same(t, d.Number, amounts{d.Net, d.Tax}, o.cost())
			continue
		}
		notes, left = append(notes, amounts{d.Net, d.Tax}), amounts{left.net - d.Net, left.tax - d.Tax}
		same(t, d.Number+" is within its invoice", min(d.Net, d.Tax, left.net, left.tax) >= 0, true)
	}
	if !slices.Equal(notes, o.notes) {
		t.r.Fatalf("%s has the credit notes %+v, want %+v", name, notes, o.notes)
	}
	if o.back == o.units || o.cancelled && o.at >= invoiced {
		same(t, "what "+name+" has left to credit", left, amounts{})
	}

	var prizes, want string
	for _, prize := range got.Prizes {
		prizes += fmt.Sprint(prize.State, prize.MinNet, prize.Units)
	}
	if o.offer != nil {
		want = fmt.Sprint(o.prize, o.offer.minNet, o.offer.units)
	}
	same(t, name+"'s prize", prizes, want)
	return got
}

// checkHistory reads every document as it would be printed, after all that has changed since.
func (t *trade) checkHistory() {
	for _, o := range t.orders {
		for _, d := range t.checkOrder(o).Documents {
			if d.Kind == model.DispatchOrder {
				continue
			}
			issued, err := t.c.Documents.Get(t.r.Context(), t.manager, d.Number)
			t.c.Must(err)
			var lines int64
			var rates amounts
			for _, line := range issued.Lines {
				lines += line.Amount
			}
			for _, part := range issued.Totals.Rates {
				rates = amounts{rates.net + part.Net, rates.tax + part.Tax}
			}
			same(t, "the lines of "+d.Number, lines, d.Net)
			same(t, "the rates of "+d.Number, rates, amounts{d.Net, d.Tax})
		}
	}
	for i, stored := range t.c.Campaign(t.campaignID).Offers {
		same(t, "prizes awarded", stored.Awarded, t.awarded(t.offers[len(t.offers)-1-i]))
	}
}
