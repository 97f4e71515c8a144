package imports

import "surtido/internal/table"

// Locale is how a country writes amounts, so that a form reads them as a file does.
func Locale(country string) table.Locale { return locales[country] }
