package table

import (
	"slices"
	"strings"
)

// Typed is a number that a person typed in a form. It is read as a cell is, but has no column or file to settle a doubt.
type Typed string

const typedColumn = "typed"

// The faults of a cell that have their own words in a form.
var typedFaults = []string{"empty", "not_whole", "too_many_decimals", "too_large", "ambiguous_number", "other_currency", "fraction_or_percent"}

// Money reads an amount, in the currency's minor unit. A mark before three digits is for thousands where the country
// writes them so. Elsewhere it is refused: whoever types 1.250 for Peru may be used to Colombia.
func (t Typed) Money(locale Locale) (int64, error) {
	return readTyped(t, func(row *Row, column string) int64 {
		row.decimal(column, func(mark byte) byte {
			if mark == locale.DecimalMark {
				return 0
			}
			return locale.DecimalMark
		})
		return row.Money(column, locale)
	})
}

// Int reads a whole number.
func (t Typed) Int() (int64, error) {
	return readTyped(t, func(row *Row, column string) int64 { return row.Int(column, Locale{}) })
}

// Percent reads a percentage, in hundredths of a point.
func (t Typed) Percent() (int64, error) { return readTyped(t, (*Row).Percent) }

// Degrees reads a latitude or a longitude.
func (t Typed) Degrees() (float64, error) { return readTyped(t, (*Row).Degrees) }

func readTyped[T any](t Typed, read func(*Row, string) T) (zero T, _ error) {
	row := &Row{cells: []cell{newTextCell(string(t))}, table: &Table{
		Header: []string{""}, Mapping: map[string]int{typedColumn: 1},
		columns: []Column{{Name: typedColumn, Required: true}}, marks: make([]markEvidence, 1),
	}}
	value := read(row, typedColumn)
	if row.err == nil {
		return value, nil
	}
	name := strings.TrimPrefix(row.err.Key, "cell.")
	if !slices.Contains(typedFaults, name) {
		name = "not_a_number"
	}
	return zero, fault("typed."+name, row.err.Args)
}
