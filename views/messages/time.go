package messages

import (
	"context"
	"fmt"
	"time"

	"surtido/store/model"
)

var spanishMonths = [...]string{"ene", "feb", "mar", "abr", "may", "jun", "jul", "ago", "sep", "oct", "nov", "dic"}

// In returns t in the named zone. An empty or unknown name gives UTC.
func In(t time.Time, zone string) time.Time {
	location, err := model.Zone(zone)
	if err != nil {
		return t.UTC()
	}
	return t.In(location)
}

// Date writes t's own calendar day, as "31 ene 2027". Pass an instant through In first.
// The month is a word because 02/03 means different days to different readers.
func Date(ctx context.Context, t time.Time) string {
	if LanguageOf(ctx) == English {
		return t.Format("2 Jan 2006")
	}
	return fmt.Sprintf("%d %s %d", t.Day(), spanishMonths[t.Month()-1], t.Year())
}

// DateTime writes an instant for someone who lives in zone: "31 ene 2027, 23:30".
func DateTime(ctx context.Context, t time.Time, zone string) string {
	t = In(t, zone)
	return Date(ctx, t) + t.Format(", 15:04")
}

// Timestamp writes an instant for someone who watches several zones: "31 ene 2027, 23:30:05 UTC-5".
func Timestamp(ctx context.Context, t time.Time, zone string) string {
	t = In(t, zone)
	return Date(ctx, t) + t.Format(", 15:04:05 ") + offsetName(t)
}

// The zone database has no letters for most of Latin America, only "-05".
func offsetName(t time.Time) string {
	_, seconds := t.Zone()
	switch {
	case seconds == 0:
		return "UTC"
	case seconds%3600 == 0:
		return fmt.Sprintf("UTC%+d", seconds/3600)
	default:
		return "UTC" + t.Format("-07:00")
	}
}

// Duration writes d in at most two units, with symbols that both languages share: "3 min 20 s".
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	switch d = max(d, 0); {
	case d < time.Second:
		return fmt.Sprintf("%d\u00a0ms", d.Milliseconds())
	case d < 10*time.Second:
		return twoUnits(d, time.Second, "s", time.Millisecond, "ms")
	case d < time.Minute:
		return fmt.Sprintf("%d\u00a0s", int64(d/time.Second))
	case d < time.Hour:
		return twoUnits(d, time.Minute, "min", time.Second, "s")
	case d < day:
		return twoUnits(d, time.Hour, "h", time.Minute, "min")
	default:
		return twoUnits(d, day, "d", time.Hour, "h")
	}
}

func twoUnits(d, large time.Duration, largeSymbol string, small time.Duration, smallSymbol string) string {
	text := fmt.Sprintf("%d\u00a0%s", int64(d/large), largeSymbol)
	if rest := int64(d % large / small); rest > 0 {
		text += fmt.Sprintf(" %d\u00a0%s", rest, smallSymbol)
	}
	return text
}
