package messages

import (
	"context"
	"strconv"
	"strings"

	"surtido/store/model"
)

// numberStyle is how a country writes "a million and a bit".
type numberStyle struct {
	symbol, group, point string
	hidesZeroCents       bool
}

var (
	numberStyles = map[string]numberStyle{
		"CO": {symbol: "$\u00a0", group: ".", point: ",", hidesZeroCents: true},
		"MX": {symbol: "$", group: ",", point: "."},
		"PE": {symbol: "S/\u00a0", group: ",", point: "."},
		"EC": {symbol: "$", group: ".", point: ","},
		"CL": {symbol: "$", group: ".", point: ","},
	}
	// With no country to go by, a space is the only separator that nobody takes for a decimal point.
	neutralStyle = numberStyle{group: "\u00a0", point: "."}
)

func styleOf(country string) numberStyle {
	if style, ok := numberStyles[country]; ok {
		return style
	}
	return neutralStyle
}

// Money writes an amount as shops of its country do, in either language: "$ 1.234.567,89".
func Money(amount model.Money) string {
	country, known := model.CountryByCurrency(amount.Currency)
	if !known {
		return MoneyISO(amount)
	}
	style := styleOf(country.Code)
	digits := amount.Decimal()
	if style.hidesZeroCents {
		digits = strings.TrimSuffix(digits, ".00")
	}
	return style.write(style.symbol, digits)
}

// MoneyISO writes an amount for the back office, where four currencies would all be "$":
// "COP 1.234.567,89". It keeps zero cents, so that a column lines up.
func MoneyISO(amount model.Money) string {
	country, _ := model.CountryByCurrency(amount.Currency)
	return styleOf(country.Code).write(amount.Currency+"\u00a0", amount.Decimal())
}

// MoneyFor picks Money or MoneyISO by who is reading.
func MoneyFor(ctx context.Context, amount model.Money) string {
	if model.ActorFrom(ctx).Role.IsStaff() {
		return MoneyISO(amount)
	}
	return Money(amount)
}

// Number writes a count with the separators of a country, which may be empty.
func Number(n int64, country string) string {
	return styleOf(country).write("", strconv.FormatInt(n, 10))
}

// Percent writes a rate with the decimal point of a country, which may be empty.
func Percent(rate model.Rate, country string) string {
	return styleOf(country).write("", rate.String()) + "%"
}

// write restyles a plain decimal such as "-1234.50".
func (style numberStyle) write(prefix, decimal string) string {
	var text strings.Builder
	decimal, negative := strings.CutPrefix(decimal, "-")
	if negative {
		text.WriteByte('-')
	}
	text.WriteString(prefix)
	whole, fraction, hasFraction := strings.Cut(decimal, ".")
	for i, digit := range whole {
		if i > 0 && (len(whole)-i)%3 == 0 {
			text.WriteString(style.group)
		}
		text.WriteRune(digit)
	}
	if hasFraction {
		text.WriteString(style.point + fraction)
	}
	return text.String()
}
