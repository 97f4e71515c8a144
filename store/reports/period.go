package reports

import (
	"cmp"
	"time"

	"surtido/store/internal/rollup"
	"surtido/store/model"
)

// Period names days by where today falls, which depends on the warehouse.
type Period string

// The periods.
const (
	Today     Period = "today"
	Yesterday Period = "yesterday"
	Week      Period = "week" // the last seven days
	Month     Period = "month"
	LastMonth Period = "last_month"
	Year      Period = "year"
)

// Periods lists them.
var Periods = []Period{Today, Yesterday, Week, Month, LastMonth, Year}

// MaxYears is the longest that a report's days may span.
const MaxYears = 5

// span gives the days that a query asks for. One date alone is that day.
func (q Query) span(today time.Time) (rollup.Span, error) {
	if q.From != "" || q.To != "" {
		return parseSpan(cmp.Or(q.From, q.To), cmp.Or(q.To, q.From))
	}
	span, month := rollup.Span{From: today, To: today}, rollup.MonthOf(today)
	switch q.Period {
	case "", Today:
	case Yesterday:
		span.From, span.To = today.AddDate(0, 0, -1), today.AddDate(0, 0, -1)
	case Week:
		span.From = today.AddDate(0, 0, -6)
	case Month:
		span.From = month
	case LastMonth:
		span.From, span.To = month.AddDate(0, -1, 0), month.AddDate(0, 0, -1)
	case Year:
		span.From = today.AddDate(0, 0, 1-today.YearDay())
	default:
		return span, model.Invalid("reports.unknown_period")
	}
	return span, nil
}

func parseSpan(from, to string) (span rollup.Span, err error) {
	if span.From, err = parseDay(from); err != nil {
		return span, err
	}
	switch span.To, err = parseDay(to); {
	case err != nil:
		return span, err
	case span.To.Before(span.From):
		return span, model.Invalid("reports.backwards")
	case !span.To.Before(span.From.AddDate(MaxYears, 0, 0)):
		return span, model.Invalid("reports.too_long", "Max", MaxYears)
	}
	return span, nil
}

func parseDay(text string) (time.Time, error) {
	day, err := time.Parse(time.DateOnly, text)
	if err != nil || day.Year() < 2000 {
		return day, model.Invalid("reports.bad_day")
	}
	return day, nil
}
