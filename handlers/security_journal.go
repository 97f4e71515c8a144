package handlers

import (
	"context"
	"errors"
	"net/http"
	"time"

	"surtido/internal/table"
	"surtido/store/model"
	"surtido/store/security"
	"surtido/views/messages"
	console "surtido/views/security"
	"surtido/web"
)

func (s *screens) readJournal(ctx context.Context, r *http.Request) (console.Screen, error) {
	query, err := journalQuery(r)
	if err != nil {
		return console.Screen{}, err
	}
	page, err := s.store.Security.Journal(ctx, model.ActorFrom(ctx), query)
	return console.Journal(ctx, page, s.store.Security.OperationNames()), err
}

func (s *screens) exportJournal(w http.ResponseWriter, r *http.Request) error {
	query, err := journalQuery(r)
	if err != nil {
		return err
	}
	ctx := r.Context()
	return web.Download(w, r, "journal", console.ExportHeader(ctx), func(file table.Writer) error {
		return s.store.Security.ExportJournal(ctx, web.Actor(r), query, func(entry security.Entry) error {
			return file.Write(console.ExportRow(ctx, entry)...)
		})
	})
}

func journalQuery(r *http.Request) (security.JournalQuery, error) {
	filter, filterErr := consoleFilter(r)
	from, fromErr := dayStart(r, "from", 0)
	until, untilErr := dayStart(r, "to", 1)
	return security.JournalQuery{
		Filter: filter, Operation: r.FormValue("operation"), Subject: web.FormText(r, "subject"), From: from, Until: until,
		Improper: r.FormValue("show") == "improper", Pending: r.FormValue("show") == "pending",
	}, errors.Join(filterErr, fromErr, untilErr)
}

// dayStart is when the viewer's day begins, so many days after a field's date. It is zero for an empty field.
func dayStart(r *http.Request, name string, days int) (time.Time, error) {
	text := web.FormText(r, name)
	if text == "" {
		return time.Time{}, nil
	}
	date, err := time.Parse(time.DateOnly, text)
	if err != nil {
		return time.Time{}, model.Invalid("security.bad_date", "Text", model.Clip(text, 30))
	}
	zone := messages.In(date, console.Zone(r.Context())).Location()
	start := time.Date(date.Year(), date.Month(), date.Day()+days, 0, 0, 0, 0, zone)
	// Where clocks skip midnight, that may be the last hour of the day before.
	if start.Hour() == 23 {
		start = start.Add(time.Hour)
	}
	return start, nil
}
