package support_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"surtido/store/model"
	"surtido/store/support"
)

func TestDueTimes(t *testing.T) {
	t.Parallel()
	day := support.Hours{From: 8 * 60, To: 18 * 60}
	office := [7]support.Hours{time.Monday: day, day, day, day, day}
	sundays := [7]support.Hours{time.Sunday: {From: 0, To: 3 * 60}}
	saturdayNights := [7]support.Hours{time.Saturday: {From: 22 * 60, To: 24 * 60}}
	for _, c := range []struct {
		name, country string
		hours         [7]support.Hours
		start         string
		minutes       time.Duration
		due           string
	}{
		{"within the day", "CO", office, "2027-02-01T09:10:30-05:00", 30, "2027-02-01T09:40:30-05:00"},
		{"at closing time", "CO", office, "2027-02-01T17:30:00-05:00", 30, "2027-02-01T18:00:00-05:00"},
		{"over a weekend", "MX", office, "2027-02-05T17:45:00-06:00", 30, "2027-02-08T08:15:00-06:00"},
		{"a yearly holiday, then a dated one", "PE", office, "2027-07-27T20:00:00-05:00", 30, "2027-07-30T08:30:00-05:00"},
		{"the dated one in another year", "PE", office, "2026-07-27T20:00:00-05:00", 30, "2026-07-29T08:30:00-05:00"},
		{"a day without midnight", "CL", sundays, "2027-09-04T12:00:00-04:00", 30, "2027-09-05T01:30:00-03:00"},
		{"which is an hour short", "CL", sundays, "2027-09-04T12:00:00-04:00", 150, "2027-09-12T00:30:00-03:00"},
		{"an hour that comes twice", "CL", saturdayNights, "2027-04-03T12:00:00-03:00", 150, "2027-04-03T23:30:00-04:00"},
	} {
		calendar := support.Calendar{Country: c.country, Hours: c.hours, Holidays: []support.Holiday{{Month: 7, Day: 28}, {Year: 2027, Month: 7, Day: 29}}}
		start, _ := time.Parse(time.RFC3339, c.start)
		zone, _ := model.Zone(calendar.Zone())
		want(t, c.name, calendar.Due(start, c.minutes*time.Minute).In(zone).Format(time.RFC3339), c.due)
	}
}

func TestDueTimesAgreeWithAClockReadEveryMinute(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(3, 4))
	// Santiago's two changes of the clock, and a year's end.
	anchors := []time.Time{time.Date(2027, 9, 5, 4, 0, 0, 0, time.UTC), time.Date(2027, 4, 4, 3, 0, 0, 0, time.UTC), time.Date(2029, 1, 1, 0, 0, 0, 0, time.UTC)}
	for range 600 {
		calendar := support.Calendar{Country: []string{"CL", "CL", "CL", "CO", "MX", "PE", "EC"}[random.IntN(7)]}
		for range 1 + random.IntN(9) {
			from := max(0, random.IntN(1680)-300)
			calendar.Hours[random.IntN(7)] = support.Hours{From: from, To: min(from+60+random.IntN(1440), 1440)}
		}
		start := anchors[random.IntN(3)].Add(-time.Duration(random.IntN(3*1440)) * time.Minute)
		off := map[string]bool{}
		for range random.IntN(4) {
			day := start.AddDate(0, 0, random.IntN(8))
			calendar.Holidays = append(calendar.Holidays, support.Holiday{Year: day.Year() * random.IntN(2), Month: day.Month(), Day: day.Day()})
			off[day.Format(time.DateOnly)] = true
		}
		allowance := time.Duration(1+random.IntN(900)) * time.Minute

		zone, _ := model.Zone(calendar.Zone())
		counted := start
		for left := allowance; left > 0; counted = counted.Add(time.Minute) {
			clock := counted.In(zone)
			if hours, minute := calendar.Hours[clock.Weekday()], clock.Hour()*60+clock.Minute(); hours.From <= minute && minute < hours.To && !off[clock.Format(time.DateOnly)] {
				left -= time.Minute
			}
		}
		due := calendar.Due(start, allowance)
		if !due.Equal(counted) {
			t.Fatalf("%+v, %v from %v: due %v, counted %v", calendar, allowance, start, due, counted)
		}
		for _, after := range []time.Duration{-time.Microsecond, 0, time.Duration(random.IntN(6000)-3000) * time.Minute} {
			if overdue := !start.After(calendar.LastOverdue(due.Add(after), allowance)); overdue != (after >= 0) {
				t.Fatalf("%+v, %v from %v: overdue is %v, %v after it is due", calendar, allowance, start, overdue, after)
			}
		}
	}
}
