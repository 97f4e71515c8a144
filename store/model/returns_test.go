package model_test

import (
	"math/rand/v2"
	"testing"

	"surtido/store/model"
)

func TestCreditNotesNeverPassTheInvoiceAndEndEqualToIt(t *testing.T) {
	t.Parallel()
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 6))
		order := &model.Order{}
		var out int64
		for id := range 1 + random.Int64N(5) {
			quote := model.Quote{Price: random.Int64N(400), TaxRate: []model.Rate{0, 500, 1600, 1900}[random.IntN(4)]}
			quote.Discount = []model.Rate{0, 400, 3333, 5000, 9999}[random.IntN(5)]
			order.Lines = append(order.Lines, model.Line{ProductID: id, Units: 1 + random.Int64N(12), Quote: quote})
			out += order.Lines[id].Units
		}
		left, _ := model.Price(order.Lines)
		for out > 0 {
			var r model.Return
			for id, kept := 0, order.Kept(); id < len(order.Lines); id++ {
				units := random.Int64N(min(kept[int64(id)], 3) + 1)
				r.Lines, out = append(r.Lines, model.ReturnLine{ProductID: int64(id), Units: units}), out-units
			}
			order.Returns = append(order.Returns, r)
			credit := order.Credit(len(order.Returns) - 1)
			if left.Net, left.Tax = left.Net-credit.Net, left.Tax-credit.Tax; min(left.Net, left.Tax, credit.Net, credit.Tax) < 0 {
				t.Fatalf("seed %d: credit %+v leaves %+v", seed, credit, left)
			}
			left.Discount -= credit.Discount
			unlisted := credit.Net
			for _, line := range order.CreditLines(len(order.Returns) - 1) {
				if unlisted -= line.Amount; line.Amount < line.Net()-1 || line.Amount > line.Net()+1 {
					t.Fatalf("seed %d: %+v is far from its price", seed, line)
				}
			}
			for _, part := range credit.Rates {
				if off := part.Tax - part.Rate.Of(part.Net); off < -1 || off > 1 {
					t.Fatalf("seed %d: the tax of %+v is off by %d", seed, part, off)
				}
				credit.Net, credit.Tax = credit.Net-part.Net, credit.Tax-part.Tax
			}
			if credit.Net != 0 || credit.Tax != 0 || unlisted != 0 {
				t.Fatalf("seed %d: the rates or the lines leave out %+v", seed, credit)
			}
		}
		if left.Net != 0 || left.Tax != 0 || left.Discount != 0 {
			t.Fatalf("seed %d: %+v was never credited", seed, left)
		}
	}
}
