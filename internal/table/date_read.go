package table

import (
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// A date's three parts, with or without a weekday before them and a time after.
	dateParts   = regexp.MustCompile(`^(?i)(?:\pL+\.?,? )??(\d{1,4}|\pL{3,})(?:st|nd|rd|th)?(?:[ ./-]+| de )(\d{1,2}|\pL{3,})(?:st|nd|rd|th)?(?:[ .,/-]+| del? )(\d{1,4})(?:(?:,? |T)\d\d?:\d\d.*)?$`)
	compactDate = regexp.MustCompile(`^(\d{4})(\d\d)(\d\d)$`)

	monthWords = NewWords("", func() map[string]int {
		words := map[string]int{"sept": 9, "set": 9, "setiembre": 9}
		for i, spanish := range strings.Fields("enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre") {
			english := time.Month(i + 1).String()
			words[spanish], words[spanish[:3]], words[english], words[english[:3]] = i+1, i+1, i+1, i+1
		}
		return words
	}())

	firstSerialDay = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
)

const (
	firstYear, lastYear = 1980, 2200
	// A workbook of an old Macintosh counts its days from 1904.
	daysTo1904 = 1462
)

// dateEvidence is what a column shows of the order of its days and months.
type dateEvidence struct{ dayFirst, monthFirst bool }

func (e *dateEvidence) note(text string) {
	if parts := dateParts.FindStringSubmatch(text); parts != nil && len(parts[1]) <= 2 && allDigits(parts[1]+parts[2]) {
		first, second := numberIn(parts[1]), numberIn(parts[2])
		e.dayFirst, e.monthFirst = e.dayFirst || first > 12 && second <= 12, e.monthFirst || second > 12 && first <= 12
	}
}

// showDates writes out the dates that a workbook holds as numbers, in the columns that are for dates.
func (t *Table) showDates(cells []cell) {
	for _, column := range t.columns {
		at := t.Mapping[column.Name] - 1
		if !column.Date || at < 0 || at >= len(cells) || cells[at].kind != dateCell {
			continue
		}
		if serial, err := strconv.ParseFloat(cells[at].text, 64); err == nil && 0 < serial && serial < 1e6 {
			cells[at].text = firstSerialDay.AddDate(0, 0, int(serial)).Format(time.DateOnly)
		}
		cells[at].kind = textCell
	}
}

// Date reads a calendar day, as midnight UTC. The day comes before the month, as it does in every country served,
// unless the column shows otherwise. In a column that shows both orders, a date that could be either is refused.
func (r *Row) Date(column string) time.Time {
	text := r.Text(column)
	if text == "" {
		return time.Time{}
	}
	parts := dateParts.FindStringSubmatch(compactDate.ReplaceAllString(text, "$1-$2-$3"))
	if parts == nil {
		r.Fail(column, "cell.not_a_date", nil)
		return time.Time{}
	}
	day, month, year := parts[1], parts[2], parts[3]
	switch seen := r.table.dates[r.table.Mapping[column]-1]; {
	case !allDigits(day):
		day, month = month, day
	case len(day) == 4:
		day, year = year, day
	case !allDigits(month), numberIn(day) > 12, numberIn(day) == numberIn(month):
	case numberIn(month) > 12, seen.monthFirst && !seen.dayFirst:
		day, month = month, day
	case seen.monthFirst:
		r.Fail(column, "cell.ambiguous_date", nil)
		return time.Time{}
	}
	date, ok := calendarDay(year, month, day)
	if !ok {
		r.Fail(column, "cell.not_a_date", nil)
	}
	return date
}

func calendarDay(year, month, day string) (time.Time, bool) {
	m, named := monthWords.LookUp(month)
	if !named {
		m = numberIn(month)
	}
	y := numberIn(year)
	if len(year) == 2 {
		y = firstYear + (y+100-firstYear%100)%100
	}
	date := time.Date(y, time.Month(m), numberIn(day), 0, 0, 0, 0, time.UTC)
	if y < firstYear || y > lastYear || int(date.Month()) != m || date.Day() != numberIn(day) {
		return time.Time{}, false
	}
	return date, true
}

// numberIn gives zero for a word.
func numberIn(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}
