package support

import (
	"slices"
	"time"

	"surtido/store/model"
)

// MinutesPerDay is also the end of a day's Hours that last until midnight.
const MinutesPerDay = 24 * 60

// Calendar is when a country works, by the clock of its main zone.
type Calendar struct {
	Country  string    `json:"country"`
	Hours    [7]Hours  `json:"hours"` // by time.Weekday
	Holidays []Holiday `json:"holidays"`
	Version  int64     `json:"version"`
}

// Hours is the working part of a day, in minutes from midnight. The zero Hours is a day off.
type Hours struct {
	From int `json:"from"`
	To   int `json:"to"`
}

// Holiday is a day off.
type Holiday struct {
	Year  int        `json:"year,omitempty"` // zero: every year
	Month time.Month `json:"month"`
	Day   int        `json:"day"`
	Name  string     `json:"name"`
}

// Zone names the calendar's time zone.
func (c Calendar) Zone() string {
	country, _ := model.CountryByCode(c.Country)
	return country.Zone
}

// Due is the first instant at which the allowance of working time has passed since start.
func (c Calendar) Due(start time.Time, allowance time.Duration) time.Time {
	for hour := start.Truncate(time.Hour); ; hour = hour.Add(time.Hour) {
		from, to := c.workedIn(hour)
		if from.Before(start) {
			from = start
		}
		if allowance -= max(to.Sub(from), 0); allowance <= 0 {
			return to.Add(allowance)
		}
	}
}

// LastOverdue is the latest start that is due by now. With it, SQL can tell overdue items without a calendar.
func (c Calendar) LastOverdue(now time.Time, allowance time.Duration) time.Time {
	for hour := now.Truncate(time.Hour); ; hour = hour.Add(-time.Hour) {
		from, to := c.workedIn(hour)
		if to.After(now) {
			to = now
		}
		if allowance -= max(to.Sub(from), 0); allowance <= 0 {
			return from.Add(-allowance)
		}
	}
}

// workedIn is the working part of the hour that begins at an instant; if it has none, to isn't after from.
// Reading the clock hour by hour never builds a local time, which may not exist, or exist twice.
func (c Calendar) workedIn(hour time.Time) (from, to time.Time) {
	zone, _ := model.Zone(c.Zone()) // The countries' zones are in the binary.
	local := hour.In(zone)
	hours, minute := c.Hours[local.Weekday()], local.Hour()*60
	first, last := max(hours.From-minute, 0), min(hours.To-minute, 60)
	if first >= last || c.isHoliday(local.Date()) {
		return hour, hour
	}
	return hour.Add(time.Duration(first) * time.Minute), hour.Add(time.Duration(last) * time.Minute)
}

func (c Calendar) isHoliday(year int, month time.Month, day int) bool {
	return slices.ContainsFunc(c.Holidays, func(h Holiday) bool {
		return h.Day == day && h.Month == month && (h.Year == 0 || h.Year == year)
	})
}
