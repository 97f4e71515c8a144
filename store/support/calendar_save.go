package support

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// These limits leave working time in every year, so that every item falls due.
const (
	minDayMinutes = 60
	maxHolidays   = 200
	maxYearly     = 40
)

var saveCalendar = gate.Declare("inbox.save_calendar", model.ManageSettings, gate.Each(applyCalendar), gate.UndoWith(undoCalendar))

// SaveCalendar replaces a country's hours and holidays, if its Version is still current. Open items fall due by the new ones.
func (s *Support) SaveCalendar(ctx context.Context, actor model.Actor, calendar Calendar) (Calendar, error) {
	return saveCalendar.Do(ctx, s.db, actor, "", calendar)
}

func applyCalendar(ctx context.Context, tx *db.Tx, write *gate.Write[Calendar, Calendar]) error {
	calendar := write.In
	if _, known := model.CountryByCode(calendar.Country); !known || !write.Actor.WorksIn(calendar.Country) {
		return model.NotFound("error.not_found")
	}
	calendar.Holidays = tidy(calendar.Holidays)
	if err := calendar.check(); err != nil {
		return err
	}
	before, err := lockCalendar(ctx, tx, calendar.Country)
	if err != nil {
		return err
	}
	if before.Version != calendar.Version {
		return model.Conflict("inbox.settings.stale")
	}
	write.Unchanged = calendar.Hours == before.Hours && slices.Equal(calendar.Holidays, before.Holidays)
	if !write.Unchanged {
		calendar.Version++
		writeCalendar(tx, calendar)
	}
	write.Prior, write.Out, write.Subject = before, calendar, "calendar:"+calendar.Country
	return nil
}

// undoCalendar puts back each day and holiday that nobody has changed since.
func undoCalendar(ctx context.Context, tx *db.Tx, write gate.Undoing[Calendar, Calendar]) error {
	calendar, err := lockCalendar(ctx, tx, write.Out.Country)
	if err != nil {
		return err
	}
	for day := range calendar.Hours {
		putBack(&calendar.Hours[day], write.Prior.Hours[day], write.Out.Hours[day])
	}
	calendar.Holidays = tidy(append(
		without(calendar.Holidays, without(write.Out.Holidays, write.Prior.Holidays)),
		without(write.Prior.Holidays, write.Out.Holidays)...))
	if err := calendar.check(); err != nil {
		return err
	}
	writeCalendar(tx, calendar)
	return nil
}

func lockCalendar(ctx context.Context, tx *db.Tx, country string) (Calendar, error) {
	calendar, _, err := db.Value[Calendar](ctx, tx, `SELECT to_jsonb(c) FROM calendars c WHERE country = $1 FOR NO KEY UPDATE`, country)
	return calendar, err
}

func writeCalendar(tx *db.Tx, c Calendar) {
	tx.Queue(`UPDATE calendars SET hours = $2, holidays = $3, version = version + 1 WHERE country = $1`, c.Country, c.Hours[:], c.Holidays)
	tx.Publish(model.TopicInbox)
}

func (c Calendar) check() error {
	if c.Hours == [7]Hours{} {
		return model.Invalid("inbox.settings.no_working_day")
	}
	for _, hours := range c.Hours {
		if hours != (Hours{}) && (hours.From < 0 || hours.To > MinutesPerDay || hours.To-hours.From < minDayMinutes) {
			return model.Invalid("inbox.settings.bad_hours")
		}
	}
	yearly := 0
	for _, holiday := range c.Holidays {
		if err := model.CheckText(holiday.Name, model.MaxNameLength); err != nil {
			return err
		}
		date := holiday.Date()
		if date.Month() != holiday.Month || date.Day() != holiday.Day || date.Year() < 2000 || date.Year() > 2200 {
			return model.Invalid("inbox.settings.bad_date")
		}
		if holiday.Year == 0 {
			yearly++
		}
	}
	if len(c.Holidays) > maxHolidays || yearly > maxYearly {
		return model.Invalid("inbox.settings.too_many_holidays", "Max", maxHolidays, "Yearly", maxYearly)
	}
	return nil
}

// Date is the holiday's day, in a leap year if it comes every year.
func (h Holiday) Date() time.Time {
	return time.Date(cmp.Or(h.Year, 2000), h.Month, h.Day, 0, 0, 0, 0, time.UTC)
}

// tidy sorts holidays, the yearly ones first, and keeps the first of each day.
func tidy(holidays []Holiday) []Holiday {
	tidied := append([]Holiday{}, holidays...)
	for i := range tidied {
		tidied[i].Name = strings.TrimSpace(tidied[i].Name)
	}
	byDay := func(a, b Holiday) int {
		return cmp.Or(cmp.Compare(a.Year, b.Year), cmp.Compare(a.Month, b.Month), cmp.Compare(a.Day, b.Day))
	}
	slices.SortStableFunc(tidied, byDay)
	return slices.CompactFunc(tidied, func(a, b Holiday) bool { return byDay(a, b) == 0 })
}

func without(holidays, dropped []Holiday) []Holiday {
	return slices.DeleteFunc(slices.Clone(holidays), func(h Holiday) bool { return slices.Contains(dropped, h) })
}

// putBack undoes a change of one field, unless a later write has changed it again.
func putBack[T comparable](field *T, before, after T) {
	if *field == after {
		*field = before
	}
}
