package table_test

import (
	"fmt"
	"testing"

	"surtido/internal/table"
)

func TestNumbers(t *testing.T) {
	t.Parallel()
	money := func(locale table.Locale) func(*table.Row) any {
		return func(r *table.Row) any { return r.Money("price", locale) }
	}
	count := func(locale table.Locale) func(*table.Row) any {
		return func(r *table.Row) any { return r.Int("price", locale) }
	}
	degrees := func(r *table.Row) any { return r.Degrees("price") }
	for _, c := range []struct {
		value, neighbour string
		read             func(*table.Row) any
		want             string
	}{
		{"12.5", "", money(colombia), "1250"},
		{"12,50", "", money(peru), "1250"},
		{"$ 1.234.567,89", "", money(colombia), "123456789"},
		{"S/. 1,234,567.89", "", money(peru), "123456789"},
		{"1\u00a0234,5 COP", "", money(colombia), "123450"},
		{"$1'250.000,00", "", money(colombia), "125000000"},
		{"$1.234.568", "", money(chile), "1234568"},
		{"1.250", "", money(colombia), "125000"},
		{"1.250", "", money(peru), "125"},
		{"1,250", "", money(peru), "125000"},
		{"1.250", "2,55", money(peru), "125000"},
		{"1.250", "12.50", money(colombia), "cell.ambiguous_number"},
		{"1,250", "", money(colombia), "cell.ambiguous_number"},
		{"0.125", "", money(colombia), "cell.too_many_decimals"},
		{"12,5", "", money(chile), "cell.not_whole"},
		{"USD 5", "", money(peru), "cell.other_currency"},
		{"$5", "", money(peru), "cell.other_currency"},
		{"1.2.3", "", money(peru), "cell.not_a_number"},
		{"1,23,456", "", money(peru), "cell.not_a_number"},
		{"12 5", "", money(peru), "cell.not_a_number"},
		{"NaN", "", money(peru), "cell.not_a_number"},
		{"1.000", "", count(colombia), "1000"},
		{"1.000", "", count(peru), "cell.ambiguous_number"},
		{"1.000", "", count(table.Locale{}), "cell.ambiguous_number"},
		{"1.000", "0.000", count(table.Locale{}), "1"},
		{"1.000", "1.000.000", count(table.Locale{}), "1000"},
		{"12.0", "", count(chile), "12"},
		{"１２", "", count(peru), "12"},
		{"(12)", "", count(peru), "-12"},
		{"12-", "", count(peru), "-12"},
		{"−12", "", count(peru), "-12"},
		{"-12-", "", count(peru), "cell.not_a_number"},
		{"$12", "", count(peru), "cell.not_a_number"},
		{"1.2e3", "", count(peru), "1200"},
		{"1.23E+05", "", count(peru), "cell.lost_digits"},
		{"99999999999999999999", "", count(peru), "cell.too_large"},
		{"-74,072", "", degrees, "-74.072"},
		{"4.711", "1,5", degrees, "4.711"},
	} {
		file := fmt.Sprintf("sku,price\nA,\"%s\"\nB,\"%s\"", c.value, c.neighbour)
		for row, err := range must(table.Open([]byte(file), table.Options{Columns: columns})).Rows() {
			must(row, err)
			got := fmt.Sprint(c.read(row))
			if row.Err() != nil {
				got = row.Err().Key
			}
			if got != c.want {
				t.Errorf("%q beside %q: got %s, want %s", c.value, c.neighbour, got, c.want)
			}
			break
		}
	}
}
