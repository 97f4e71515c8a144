package messages

import "surtido/store/model"

// MoneyStyle lets a script write an amount as Money does.
type MoneyStyle struct {
	Symbol         string `json:"symbol"`
	Group          string `json:"group"`
	Point          string `json:"point"`
	Decimals       int    `json:"decimals"`
	HidesZeroCents bool   `json:"hidesZeroCents"`
}

// MoneyStyleOf returns the style of a country's shops.
func MoneyStyleOf(code string) MoneyStyle {
	country, _ := model.CountryByCode(code)
	style := styleOf(code)
	return MoneyStyle{style.symbol, style.group, style.point, country.Decimals, style.hidesZeroCents}
}
