package model

import (
	"math/big"
	"math/rand/v2"
	"testing"
	"time"
)

func TestTaxIsRoundedOncePerRate(t *testing.T) {
	t.Parallel()
	line := func(units, price int64, rate Rate) Line {
		return Line{Units: units, Quote: Quote{Price: price, TaxRate: rate}}
	}
	for name, c := range map[string]struct {
		lines    []Line
		net, tax int64
	}{
		"a case of ten at COP 2,000": {[]Line{line(10, 200_000, 1900)}, 2_000_000, 380_000},
		"4% off 16 at MXN 348.35":    {[]Line{{Units: 16, Quote: Quote{Price: 34_835, TaxRate: 1600, Discount: 400}}}, 535_066, 85_611},
		"a line's half goes up":      {[]Line{{Units: 3, Quote: Quote{Price: 5, Discount: 5000}}}, 8, 0},
		"half goes up":               {[]Line{line(1, 25, 1800)}, 25, 5},
		"not once per line":          {[]Line{line(1, 25, 1800), line(1, 25, 1800)}, 50, 9},
		"not once per document":      {[]Line{line(1, 25, 1800), line(1, 10, 500), line(3, 7, 0)}, 56, 6},
	} {
		if totals, err := Price(c.lines); err != nil || totals.Net != c.net || totals.Tax != c.tax {
			t.Errorf("%s: got %+v, %v", name, totals, err)
		}
	}
}

func TestPriceIsExactOrRefuses(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		lines, nets, net := make([]Line, 1+random.IntN(8)), map[Rate]*big.Rat{}, new(big.Rat)
		for i := range lines {
			rate := []Rate{0, 500, 1050, 1900, MaxRate}[random.IntN(5)]
			lines[i] = Line{Units: 1 + random.Int64N(MaxLineUnits)>>random.IntN(20), Quote: Quote{Price: random.Int64N(MaxPrice) >> random.IntN(36), TaxRate: rate}}
			if nets[rate] == nil {
				nets[rate] = new(big.Rat)
			}
			amount := new(big.Rat).Mul(big.NewRat(lines[i].Units, 1), big.NewRat(lines[i].Price, 1))
			lines[i].Discount = Rate(random.IntN(2) * random.IntN(int(MaxRate)))
			amount.SetString(amount.Mul(amount, big.NewRat(int64(MaxRate-lines[i].Discount), 10_000)).FloatString(0))
			nets[rate].Add(nets[rate], amount)
			net.Add(net, amount)
		}
		totals, err := Price(lines)
		if tooLarge := net.Cmp(big.NewRat(MaxAmount, 1)) > 0; tooLarge != (err != nil) {
			t.Fatalf("%v: %v", lines, err)
		}
		for _, part := range totals.Rates {
			exact := new(big.Rat).Mul(nets[part.Rate], big.NewRat(int64(part.Rate), 10_000))
			if got := big.NewInt(part.Tax).String(); got != exact.FloatString(0) {
				t.Fatalf("%v: tax at %v is %s, want %s", lines, part.Rate, got, exact.FloatString(0))
			}
		}
	}
}

func TestAmountsHaveTheirCurrencysDecimals(t *testing.T) {
	t.Parallel()
	for money, want := range map[Money]string{{1250, "PEN"}: "12.50", {4760, "CLP"}: "4760", {5, "COP"}: "0.05", {-5, "USD"}: "-0.05", {0, "MXN"}: "0.00"} {
		if got := money.Decimal(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for rate, want := range map[Rate]string{0: "0", 1000: "10", 1050: "10.5", 10_000: "100"} {
		if got := rate.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestDocumentsAreDatedInTheWarehousesDay(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ zone, at, date, due string }{
		{"America/Bogota", "2027-02-01T04:30:00Z", "2027-01-31", "2027-03-02"},
		{"America/Santiago", "2027-09-05T04:00:00Z", "2027-09-05", "2027-10-05"}, // a day with no midnight
		{"America/Santiago", "2027-08-06T04:00:00Z", "2027-08-06", "2027-09-05"},
	} {
		at, _ := time.Parse(time.RFC3339, c.at)
		invoice, err := NewDocument(Invoice, &Order{Buyer: Buyer{TimeZone: c.zone, TermsDays: 30}}, at)
		if err != nil || invoice.Date.Format(time.DateOnly) != c.date || invoice.Due.Format(time.DateOnly) != c.due {
			t.Errorf("%+v: got %+v, %v", c, invoice, err)
		}
	}
}
