package table_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"surtido/internal/table"
	"surtido/store/imports"
	"surtido/store/model"
	"surtido/views/messages"
)

func TestTypedAmounts(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"CO", "1.250", "125000"}, {"CO", "$ 1.234.567,89", "123456789"}, {"CO", "1'250.000", "125000000"}, {"CO", "12.50", "1250"},
		{"CO", "1,250", "typed.ambiguous_number"}, {"CO", "1,250.50", "125050"}, {"CO", "PEN 3", "typed.other_currency"},
		{"PE", "1,250", "125000"}, {"PE", "1.250", "typed.ambiguous_number"}, {"PE", "S/ 2,5", "250"}, {"PE", "0.125", "typed.too_many_decimals"},
		{"MX", "$1,234,567.89", "123456789"}, {"MX", "1,23,4", "typed.not_a_number"}, {"MX", "1\x002", "typed.not_a_number"},
		{"EC", "1.250,5", "125050"}, {"EC", " ", "typed.empty"}, {"EC", "99999999999999999999", "typed.too_large"},
		{"CL", "$1.250", "1250"}, {"CL", "12,50", "typed.not_whole"}, {"CL", "1,250", "typed.ambiguous_number"},
	} {
		minor, err := table.Typed(c[1]).Money(imports.Locale(c[0]))
		got := strconv.FormatInt(minor, 10)
		if err != nil {
			got = model.AsError(err).Key
		}
		if got != c[2] {
			t.Errorf("%q in %s: got %s, want %s", c[1], c[0], got, c[2])
		}
	}
}

func TestWhatAScreenShowsCanBeTypedBack(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(6, 12))
	for range 2000 {
		country := model.Countries[random.IntN(len(model.Countries))]
		amount := model.Money{Minor: random.Int64N(model.MaxAmount) >> random.IntN(47), Currency: country.Currency}
		for _, shown := range []string{messages.Money(amount), messages.MoneyISO(amount), amount.Decimal()} {
			if got, err := table.Typed(shown).Money(imports.Locale(country.Code)); err != nil || got != amount.Minor {
				t.Fatalf("%q in %s: got %d, %v", shown, country.Code, got, err)
			}
		}
		rate := model.Rate(random.IntN(int(model.MaxRate)+1) >> random.IntN(8))
		if got, err := table.Typed(messages.Percent(rate, country.Code)).Percent(); err != nil || got != int64(rate) {
			t.Fatalf("%v%% in %s: got %d, %v", rate, country.Code, got, err)
		}
	}
}
