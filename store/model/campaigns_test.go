package model

import (
	"testing"
	"time"
)

func TestWindowsFollowEachZonesClock(t *testing.T) {
	t.Parallel()
	parse := func(text string) time.Time {
		at, err := time.Parse("2006-01-02 15:04", text)
		if err != nil {
			t.Fatal(err)
		}
		return at
	}
	for _, c := range []struct{ zone, starts, ends, opens, closes string }{
		{"America/Mexico_City", "2027-02-01 00:00", "2027-02-02 00:00", "2027-02-01 06:00", "2027-02-02 06:00"},
		{"America/Tijuana", "2027-02-01 00:00", "2027-02-02 00:00", "2027-02-01 08:00", "2027-02-02 08:00"},
		// A day with no midnight, as the first day and as the day after the last.
		{"America/Santiago", "2027-09-05 00:00", "2027-09-06 00:00", "2027-09-05 04:00", "2027-09-06 03:00"},
		{"America/Santiago", "2027-09-04 00:00", "2027-09-05 00:00", "2027-09-04 04:00", "2027-09-05 04:00"},
		// A day whose last hour happens twice.
		{"America/Santiago", "2027-04-03 00:00", "2027-04-04 00:00", "2027-04-03 03:00", "2027-04-04 04:00"},
		{"America/Santiago", "2027-04-03 00:00", "2027-04-03 23:30", "2027-04-03 03:00", "2027-04-04 02:30"},
		{"America/Santiago", "2027-04-03 23:30", "2027-04-04 12:00", "2027-04-04 02:30", "2027-04-04 16:00"},
	} {
		zone, _ := Zone(c.zone)
		window, utc := Window{parse(c.starts), parse(c.ends)}, Window{parse(c.opens), parse(c.closes)}
		for at := utc.Starts.Add(-3 * time.Hour); at.Before(utc.Ends.Add(3 * time.Hour)); at = at.Add(time.Minute) {
			if window.Holds(LocalClock(at, zone)) != utc.Holds(at) {
				t.Fatalf("%+v is wrong at %v", c, at)
			}
		}
	}
}
