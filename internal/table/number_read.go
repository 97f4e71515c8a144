package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Locale is how the country of a row writes numbers. The zero Locale knows nothing.
type Locale struct {
	DecimalMark byte     // '.' or ','
	Decimals    int      // of the currency
	Currency    []string // its code, then the signs that may stand beside an amount
}

// maxDigits keeps every number, once scaled, far inside an int64.
const maxDigits = 15

// roundedByFormat is a spreadsheet's scientific format, which shows three digits of any number.
var roundedByFormat = regexp.MustCompile(`\d[.,]\d\dE\+(0[3-9]|[1-9]\d)`)

// decimal is a number whose meaning is settled.
type decimal struct {
	negative        bool
	whole, fraction string // without needless zeros
	unit            string
}

// Int reads a whole number.
func (r *Row) Int(column string, locale Locale) int64 {
	number, ok := r.decimal(column, func(mark byte) byte { return r.settle(column, mark, locale.DecimalMark, false) })
	if ok && number.unit != "" {
		r.Fail(column, "cell.not_a_number", nil)
		return 0
	}
	return r.scale(column, number, 0)
}

// Money reads an amount, in the currency's minor unit.
func (r *Row) Money(column string, locale Locale) int64 {
	number, ok := r.decimal(column, func(mark byte) byte { return r.settle(column, mark, locale.DecimalMark, locale.Decimals > 0) })
	if !ok {
		return 0
	}
	// What is left of "COP $" or "$ 12 MXN" must be nothing.
	unit := strings.ReplaceAll(number.unit, " ", "")
	for _, sign := range locale.Currency {
		unit = strings.Replace(unit, sign, "", 1)
	}
	if unit != "" {
		r.Fail(column, "cell.other_currency", args{"Currency": strings.Join(locale.Currency[:min(1, len(locale.Currency))], "")})
		return 0
	}
	return r.scale(column, number, locale.Decimals)
}

// Percent reads a percentage, in hundredths of a point: 19 and 19% are 1900.
func (r *Row) Percent(column string) int64 {
	number, ok := r.decimal(column, neverThousands)
	switch {
	case !ok:
	case !slices.Contains([]string{"", "%"}, number.unit):
		r.Fail(column, "cell.not_a_number", nil)
	case number.unit == "" && number.whole == "" && number.fraction != "":
		r.Fail(column, "cell.fraction_or_percent", nil)
	default:
		return r.scale(column, number, 2)
	}
	return 0
}

// Degrees reads a latitude or a longitude.
func (r *Row) Degrees(column string) float64 {
	number, ok := r.decimal(column, neverThousands)
	if !ok {
		return 0
	}
	degrees, err := strconv.ParseFloat("0"+number.whole+"."+number.fraction, 64)
	if err != nil || number.unit != "" {
		r.Fail(column, "cell.not_a_number", nil)
		return 0
	}
	if number.negative {
		return -degrees
	}
	return degrees
}

func neverThousands(mark byte) byte { return mark }

// settle decides a number such as 1.250: it gives the decimal mark, or 0 if nothing settles it. Three decimals are
// rare in money and absurd in a count, so that reading needs the stronger evidence.
func (r *Row) settle(column string, mark, ofCountry byte, hasDecimals bool) byte {
	ofColumn := r.table.marks[r.table.Mapping[column]-1].decimalMark()
	// A spreadsheet separates with semicolons exactly where its decimal mark is the comma.
	suitsFile := (mark == ',') == (r.table.grid.separator == ';')
	switch {
	case ofColumn != 0 && ofColumn != mark:
		return ofColumn
	case ofColumn == mark && (ofCountry == 0 || ofCountry == mark):
		return mark
	case ofColumn == 0 && (ofCountry != mark || hasDecimals && suitsFile):
		return ofCountry
	default:
		return 0
	}
}

// decimal reads a cell's number. settle is asked about one whose only mark could be for decimals or for thousands.
func (r *Row) decimal(column string, settle func(mark byte) byte) (decimal, bool) {
	c := r.cell(column)
	if c.text == "" {
		return decimal{}, false
	}
	number, ok := takeApart(c.text)
	mark := byte('.')
	if at := strings.IndexAny(number.digits, ".,"); ok && at >= 0 && c.kind == textCell {
		_, _, readable := number.split(mark)
		if shown := number.decimalMark(); shown != 0 {
			mark = shown
		} else if readable {
			mark = settle(number.digits[at])
		}
	}
	if mark == 0 {
		r.Fail(column, "cell.ambiguous_number", nil)
		return decimal{}, false
	}
	whole, fraction, grouped := number.split(mark)
	switch {
	case !ok || !grouped:
		r.Fail(column, "cell.not_a_number", nil)
	case number.exponent > 10, number.exponent > 0 && roundedByFormat.MatchString(c.text):
		r.Fail(column, "cell.lost_digits", nil)
	default:
		whole, fraction = shift(whole, fraction, number.exponent)
		if c.kind == percentCell {
			number.unit = "%"
		}
		return decimal{number.negative, strings.TrimLeft(whole, "0"), strings.TrimRight(fraction, "0"), number.unit}, true
	}
	return decimal{}, false
}

// shift moves the decimal point to the right.
func shift(whole, fraction string, places int) (string, string) {
	if places == 0 {
		return whole, fraction
	}
	padding := strings.Repeat("0", max(places, -places))
	digits, point := padding+whole+fraction+padding, len(padding)+len(whole)+places
	return digits[:point], digits[point:]
}

// scale gives the number in units of its last allowed decimal. It never rounds.
func (r *Row) scale(column string, number decimal, decimals int) int64 {
	switch {
	case len(number.fraction) > decimals && decimals == 0:
		r.Fail(column, "cell.not_whole", nil)
	case len(number.fraction) > decimals:
		r.Fail(column, "cell.too_many_decimals", args{"Decimals": decimals})
	case len(number.whole)+decimals > maxDigits:
		r.Fail(column, "cell.too_large", nil)
	default:
		digits, _ := shift(number.whole, number.fraction, decimals)
		value, _ := strconv.ParseInt("0"+digits, 10, 64) // only digits, and few enough
		if number.negative {
			return -value
		}
		return value
	}
	return 0
}
