package support_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"surtido/store/model"
	"surtido/store/support"
)

func (d *desk) settings() support.Settings {
	d.t.Helper()
	settings, err := d.Support.Settings(d.t.Context(), d.admin)
	d.Must(err)
	return settings
}

func (d *desk) calendar(country string) support.Calendar {
	calendar, _ := d.settings().Calendar(country)
	return calendar
}

func TestACalendarMovesDueTimesAndIsUndoneAroundLaterEdits(t *testing.T) {
	d := openDesk(t)
	want(t, "calendars", len(d.settings().Calendars), len(model.Countries))
	id := d.stall(1, "T1", model.StageStock)[0]
	save := func(actor model.Actor, calendar support.Calendar) error {
		_, err := d.Support.SaveCalendar(t.Context(), actor, calendar)
		return err
	}
	original, due := d.calendar("PE"), d.item(id).Due
	zone, _ := model.Zone(original.Zone())
	year, month, day := due.In(zone).Date()
	edited := original
	edited.Holidays = append(slices.Clone(original.Holidays[1:]), support.Holiday{Year: year, Month: month, Day: day})
	edited.Hours[time.Saturday] = support.Hours{}
	d.refuses(save(d.ana, edited), "error.forbidden")
	d.Must(save(d.admin, edited))
	entry := d.lastEntry()
	d.refuses(save(d.admin, edited), "inbox.settings.stale")
	if moved := d.item(id).Due; moved.In(zone).Day() == day {
		t.Errorf("due %v, on a holiday", moved)
	}

	later := d.calendar("PE")
	later.Hours[time.Monday].From, original.Hours[time.Monday].From = 420, 420
	d.Must(save(d.admin, later))
	d.Must(d.reverse(entry))
	original.Version = 4
	want(t, "undone", fmt.Sprint(d.calendar("PE")), fmt.Sprint(original))

	for key, spoil := range map[string]func(*support.Calendar){
		"inbox.settings.no_working_day": func(c *support.Calendar) { c.Hours = [7]support.Hours{} },
		"inbox.settings.bad_hours":      func(c *support.Calendar) { c.Hours[1] = support.Hours{From: 600, To: 540} },
		"inbox.settings.bad_date":       func(c *support.Calendar) { c.Holidays[0] = support.Holiday{Year: 2027, Month: 2, Day: 29} },
		"error.text_unreadable":         func(c *support.Calendar) { c.Holidays[0].Name = "\x00" },
		"error.not_found":               func(c *support.Calendar) { c.Country = "\x00" },
		"inbox.settings.too_many_holidays": func(c *support.Calendar) {
			for i := range 60 {
				c.Holidays = append(c.Holidays, support.Holiday{Month: time.Month(1 + i/20), Day: 1 + i%20})
			}
		},
	} {
		calendar := d.calendar("PE")
		spoil(&calendar)
		d.refuses(save(d.admin, calendar), key)
	}
	limited := d.admin
	limited.Country = "CO"
	d.refuses(save(limited, d.calendar("PE")), "error.not_found")
}

func TestDepartments(t *testing.T) {
	d := openDesk(t)
	id := d.stall(1, "T1", model.StageStock)[0]
	added, err := d.Support.SaveDepartment(t.Context(), d.admin, support.Department{Name: " Jurídica ", Minutes: 90})
	d.Must(err)
	entry := d.lastEntry()
	want(t, "forwarded", d.do(d.ana, id, support.Forward, "jurídica").Department, "Jurídica")
	d.do(d.ana, id, support.Return)
	d.Must(d.reverse(entry))
	d.refuses(d.try(d.ana, id, support.Forward, "jurídica"), "inbox.no_such_department")

	for key, department := range map[string]support.Department{
		"inbox.settings.stale":            added,
		"inbox.settings.name_taken":       {Name: "FINANZAS", Minutes: 1},
		"inbox.settings.name_required":    {Minutes: 1},
		"inbox.settings.bad_minutes":      {Name: "X"},
		"inbox.settings.first_department": {ID: 1, Name: "X", Minutes: 1, Retired: true, Version: 1},
		"inbox.no_such_department":        {ID: 99, Name: "X", Minutes: 1},
	} {
		_, err := d.Support.SaveDepartment(t.Context(), d.admin, department)
		d.refuses(err, key)
	}
	want(t, "departments", len(d.settings().Departments), 6)
}
