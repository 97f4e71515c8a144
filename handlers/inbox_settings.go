package handlers

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/a-h/templ"

	"surtido/store/model"
	"surtido/store/support"
	screen "surtido/views/support"
	"surtido/web"
)

func (s *screens) showInboxSettings(w http.ResponseWriter, r *http.Request) error {
	settings, err := s.store.Support.Settings(r.Context(), web.Actor(r))
	if err != nil {
		return err
	}
	calendar, found := settings.Calendar(cmp.Or(r.FormValue("country"), web.Actor(r).Country, model.Countries[0].Code))
	if !found {
		return model.NotFound("error.not_found")
	}
	return web.Render(w, r, screen.Settings(settings, calendar))
}

func (s *screens) saveDepartment(w http.ResponseWriter, r *http.Request) error {
	id, idErr := web.FormInt(r, "id")
	minutes, minutesErr := web.FormInt(r, "minutes")
	version, versionErr := web.FormInt(r, "version")
	department := support.Department{ID: id, Name: r.FormValue("name"), Minutes: minutes, Retired: r.FormValue("retired") != "", Version: version}
	err := errors.Join(idErr, minutesErr, versionErr)
	if err == nil {
		department, err = s.store.Support.SaveDepartment(r.Context(), web.Actor(r), department)
	}
	return s.answerSetting(w, r, err, func(settings support.Settings) templ.Component {
		current, _ := settings.Departments.ByID(cmp.Or(id, department.ID))
		if id == 0 {
			return templ.Join(screen.DepartmentForm(current, err), screen.DepartmentForm(support.Department{}, nil))
		}
		return screen.DepartmentForm(current, err)
	})
}

func (s *screens) saveCalendar(w http.ResponseWriter, r *http.Request) error {
	calendar, err := calendarOf(r)
	if err == nil {
		_, err = s.store.Support.SaveCalendar(r.Context(), web.Actor(r), calendar)
	}
	return s.answerSetting(w, r, err, func(settings support.Settings) templ.Component {
		current, _ := settings.Calendar(calendar.Country)
		return screen.CalendarForm(current, err)
	})
}

// answerSetting replaces a form with what is stored now, after a save or a stale one. Bad input leaves the form as typed.
func (s *screens) answerSetting(w http.ResponseWriter, r *http.Request, refusal error, form func(support.Settings) templ.Component) error {
	switch {
	case refusal == nil && !web.IsFragment(r):
		return web.Redirect(w, r, screen.SettingsPath)
	case model.IsKind(refusal, model.KindInvalid):
		w.Header().Set("HX-Retarget", "find [data-problem]")
		return refuseInPlace(w, r, refusal)
	case refusal != nil && (!web.IsFragment(r) || !model.IsKind(refusal, model.KindConflict)):
		return refusal
	}
	settings, err := s.store.Support.Settings(r.Context(), web.Actor(r))
	switch {
	case err != nil:
		return err
	case refusal != nil:
		return web.RenderStatus(w, r, http.StatusConflict, form(settings))
	}
	return web.Render(w, r, form(settings), screen.Saved())
}

func calendarOf(r *http.Request) (calendar support.Calendar, err error) {
	calendar.Country = r.PathValue("country")
	if calendar.Version, err = web.FormInt(r, "version"); err != nil {
		return calendar, err
	}
	for day := range calendar.Hours {
		if calendar.Hours[day], err = hoursOf(web.FormText(r, fmt.Sprint("from", day)), web.FormText(r, fmt.Sprint("to", day))); err != nil {
			return calendar, err
		}
	}
	holidays := r.PostForm["holiday"]
	if added := strings.TrimSpace(web.FormText(r, "date") + " " + r.FormValue("name")); added != "" {
		if _, rest, _ := strings.Cut(added, "-"); r.FormValue("yearly") != "" {
			added = "0000-" + rest
		}
		holidays = append([]string{added}, holidays...)
	}
	for _, holiday := range holidays {
		day, name, _ := strings.Cut(holiday, " ")
		date, err := time.Parse(time.DateOnly, day)
		if err != nil {
			return calendar, model.Invalid("inbox.settings.bad_date")
		}
		calendar.Holidays = append(calendar.Holidays, support.Holiday{Year: date.Year(), Month: date.Month(), Day: date.Day(), Name: name})
	}
	return calendar, nil
}

// hoursOf takes an end of 00:00 for midnight, since a time field can't hold 24:00.
func hoursOf(from, to string) (support.Hours, error) {
	if from == "" && to == "" {
		return support.Hours{}, nil
	}
	first, fromErr := time.Parse("15:04", from)
	last, toErr := time.Parse("15:04", to)
	if fromErr != nil || toErr != nil {
		return support.Hours{}, model.Invalid("inbox.settings.bad_hours")
	}
	return support.Hours{From: first.Hour()*60 + first.Minute(), To: cmp.Or(last.Hour()*60+last.Minute(), support.MinutesPerDay)}, nil
}
