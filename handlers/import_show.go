package handlers

import (
	"context"
	"net/http"

	"github.com/a-h/templ"

	"surtido/store/imports"
	"surtido/store/model"
	"surtido/views/files"
	"surtido/web"
)

func (s *screens) showImport(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "id")
	if err != nil {
		return err
	}
	after, err := web.PageKey(r, "after")
	if err != nil {
		return err
	}
	report, err := s.store.Imports.Report(r.Context(), web.Actor(r), id, after)
	if err != nil {
		return err
	}
	return web.Render(w, r, files.Job(report))
}

func (s *screens) followImport(r *http.Request) (web.Feed, error) {
	id, err := web.PathID(r, "id")
	return web.Feed{Topics: []string{imports.Topic(id)}, Render: func(ctx context.Context) (templ.Component, error) {
		report, err := s.store.Imports.Report(ctx, model.ActorFrom(ctx), id, 0)
		return files.JobUpdate(report), err
	}}, err
}
