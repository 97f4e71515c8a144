package catalog

import "time"

// Weekdays is a set of days of the week: bit 0 is Sunday, as in time.Weekday.
type Weekdays int

// EveryDay holds all seven.
const EveryDay Weekdays = 1<<7 - 1

// With adds a day.
func (w Weekdays) With(day time.Weekday) Weekdays { return w | 1<<day }

// Has reports whether the day is in the set.
func (w Weekdays) Has(day time.Weekday) bool { return w.With(day) == w }
