package model

import (
	"sync"
	"time"
	_ "time/tzdata" // Days must not depend on the host's zone files.
)

// Country holds what never changes about a country. Its tax rate can, so that is in the database.
type Country struct {
	Code     string
	Currency string
	Decimals int // of the currency, by ISO 4217
	Zone     string
}

// Countries lists where Surtido sells.
var Countries = []Country{
	{"CO", "COP", 2, "America/Bogota"},
	{"MX", "MXN", 2, "America/Mexico_City"},
	{"PE", "PEN", 2, "America/Lima"},
	{"EC", "USD", 2, "America/Guayaquil"},
	{"CL", "CLP", 0, "America/Santiago"},
}

// CountryByCode finds a country by its upper-case ISO code.
func CountryByCode(code string) (Country, bool) {
	for _, country := range Countries {
		if country.Code == code {
			return country, true
		}
	}
	return Country{}, false
}

// CountryByCurrency finds the country that sells in a currency.
func CountryByCurrency(currency string) (Country, bool) {
	for _, country := range Countries {
		if country.Currency == currency {
			return country, true
		}
	}
	return Country{}, false
}

var zones sync.Map

// Zone loads a time zone once: time.LoadLocation parses it on every call.
func Zone(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err == nil {
		zones.Store(name, zone)
	}
	return zone, err
}

// LocalDay is the calendar day of an instant in a zone, as midnight UTC: some local days have no midnight.
func LocalDay(at time.Time, zone *time.Location) time.Time {
	year, month, day := at.In(zone).Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}
