package support

import (
	"context"
	"slices"
	"time"

	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/model"
)

const selectDepartments = `SELECT to_jsonb(d) FROM departments d ORDER BY id`

// Departments is all of them, retired ones too.
type Departments []Department

// ByID finds a department.
func (all Departments) ByID(id int64) (Department, bool) {
	if i := slices.IndexFunc(all, func(d Department) bool { return d.ID == id }); i >= 0 {
		return all[i], true
	}
	return Department{}, false
}

// Settings is what decides when items fall due.
type Settings struct {
	Departments Departments
	Calendars   []Calendar // of the countries that the actor works in
}

// Settings returns the departments and calendars.
func (s *Support) Settings(ctx context.Context, actor model.Actor) (settings Settings, err error) {
	err = s.read(ctx, actor, func(_ *db.Tx, current Settings) error {
		settings = current
		return nil
	})
	return settings, err
}

// read gives someone who works the inbox one moment of it, with the settings then in force.
func (s *Support) read(ctx context.Context, actor model.Actor, work func(*db.Tx, Settings) error) error {
	if err := actor.Require(model.WorkInbox); err != nil {
		return err
	}
	return s.db.Snapshot(ctx, func(tx *db.Tx) error {
		var settings Settings
		db.CollectValues(tx, (*[]Department)(&settings.Departments), selectDepartments)
		db.CollectValues(tx, &settings.Calendars, `SELECT to_jsonb(c) FROM calendars c WHERE $1 IN ('', country) ORDER BY country`, actor.Country)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		return work(tx, settings)
	})
}

// Calendar finds a country's calendar.
func (s Settings) Calendar(country string) (Calendar, bool) {
	if i := slices.IndexFunc(s.Calendars, func(c Calendar) bool { return c.Country == country }); i >= 0 {
		return s.Calendars[i], true
	}
	return Calendar{}, false
}

func (d Department) allowance() time.Duration { return time.Duration(d.Minutes) * time.Minute }

func (s Settings) due(item inbox.Item) time.Time {
	calendar, _ := s.Calendar(item.Country)
	department, _ := s.Departments.ByID(item.DepartmentID)
	return calendar.Due(item.ArrivedAt, department.allowance())
}

// overdue is the condition that an item i is past due.
func (s Settings) overdue(where *db.Where, now time.Time) string {
	latest := map[string]map[int64]float64{}
	for _, calendar := range s.Calendars {
		latest[calendar.Country] = map[int64]float64{}
		for _, department := range s.Departments {
			latest[calendar.Country][department.ID] = float64(calendar.LastOverdue(now, department.allowance()).UnixMicro()) / 1e6
		}
	}
	return `i.arrived_at <= to_timestamp((` + where.Arg(latest) + `::jsonb -> i.country -> i.department_id::text)::float8)`
}

// Person is someone who works the inbox.
type Person struct {
	ID         int64
	Login      string
	Name       string
	Department string
	Country    string
}

// selectPeople lists the users who can work the inbox, given its roles as $1.
const selectPeople = `
	SELECT id, login, name, department, coalesce(country, '') FROM users WHERE role = ANY ($1) AND NOT disabled AND blocked_at IS NULL`

var inboxRoles = slices.DeleteFunc(slices.Clone(model.Roles), func(role model.Role) bool { return !role.Can(model.WorkInbox) })

// Choices is where the actor can send items.
type Choices struct {
	Departments Departments
	People      []Person
}

// Choices returns the departments, and the people who share a country with the actor.
func (s *Support) Choices(ctx context.Context, actor model.Actor) (choices Choices, err error) {
	err = s.read(ctx, actor, func(tx *db.Tx, settings Settings) error {
		choices.Departments = settings.Departments
		db.Collect(tx, &choices.People, selectPeople+` AND $2 IN ('', coalesce(country, $2)) ORDER BY name, id`, inboxRoles, actor.Country)
		return nil
	})
	return choices, err
}
