package handlers

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/a-h/templ"

	"surtido/store/model"
	"surtido/store/support"
	screen "surtido/views/support"
	"surtido/web"
)

// Items age and fall overdue with nothing published.
const inboxRefresh = 5 * time.Second

func (s *screens) listInbox(w http.ResponseWriter, r *http.Request) error {
	query, err := inboxQuery(r)
	if err != nil {
		return err
	}
	page, err := s.store.Support.List(r.Context(), web.Actor(r), query)
	if err != nil {
		return err
	}
	choices, err := s.store.Support.Choices(r.Context(), web.Actor(r))
	if err != nil {
		return err
	}
	return web.Render(w, r, screen.Inbox(page, choices))
}

func (s *screens) followInbox(r *http.Request) (web.Feed, error) {
	query, err := inboxQuery(r)
	return web.Feed{
		Topics: []string{model.TopicInbox}, Every: inboxRefresh,
		Render: func(ctx context.Context) (templ.Component, error) {
			page, err := s.store.Support.List(ctx, model.ActorFrom(ctx), query)
			return screen.InboxState(page), err
		},
	}, err
}

// inboxQuery reads the address only: a form posted with these filters has a department of its own.
func inboxQuery(r *http.Request) (support.Query, error) {
	get := r.URL.Query().Get
	department, departmentErr := web.ParsePageKey(get("department"))
	outage, outageErr := web.ParsePageKey(get("outage"))
	after, afterErr := web.ParsePageKey(get("after"))
	return support.Query{
		View: support.View(get("view")), Stage: model.Stage(get("stage")), Cause: model.Cause(get("cause")),
		Country: get("country"), Text: get("q"), DepartmentID: department, OutageID: outage, After: after,
	}, errors.Join(departmentErr, outageErr, afterErr)
}

func (s *screens) exportInbox(w http.ResponseWriter, r *http.Request) error {
	query, err := inboxQuery(r)
	if err != nil {
		return err
	}
	return exportPages(w, r, screen.InboxSheet(), func(key int64) ([]support.Row, int64, error) {
		query.After, query.Limit = key, exportPageSize
		page, err := s.store.Support.List(r.Context(), web.Actor(r), query)
		return page.Rows, page.Next, err
	})
}
