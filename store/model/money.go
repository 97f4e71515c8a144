package model

import (
	"fmt"
	"strconv"
	"strings"
)

// Limits on amounts, in minor units. They keep every product and sum far inside an int64.
const (
	MaxPrice  = 100_000_000_000
	MaxAmount = 100_000_000_000_000
)

// Money is an amount in its currency's minor unit.
type Money struct {
	Minor    int64  `json:"minor"`
	Currency string `json:"currency"`
}

// Decimal writes the amount with the currency's ISO decimals: "12.50", "4760".
func (m Money) Decimal() string {
	country, _ := CountryByCurrency(m.Currency)
	return decimal(m.Minor, country.Decimals)
}

// String adds the currency's code: "PEN 12.50".
func (m Money) String() string { return m.Currency + " " + m.Decimal() }

// Rate is a percentage in hundredths: 1900 is 19%.
type Rate int32

// MaxRate is 100%.
const MaxRate Rate = 10_000

// Of applies the rate to an amount that isn't negative, rounding half up.
func (r Rate) Of(minor int64) int64 {
	const whole = int64(MaxRate)
	return minor/whole*int64(r) + (minor%whole*int64(r)+whole/2)/whole // in two parts, so that nothing overflows
}

// String writes the percentage with no needless zeros: "19", "10.5".
func (r Rate) String() string {
	return strings.TrimSuffix(strings.TrimRight(decimal(int64(r), 2), "0"), ".")
}

func decimal(scaled int64, decimals int) string {
	if decimals == 0 {
		return strconv.FormatInt(scaled, 10)
	}
	sign := ""
	if scaled < 0 {
		sign, scaled = "-", -scaled
	}
	digits := fmt.Sprintf("%0*d", decimals+1, scaled)
	point := len(digits) - decimals
	return sign + digits[:point] + "." + digits[point:]
}
