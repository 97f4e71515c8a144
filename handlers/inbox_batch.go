package handlers

import (
	"context"
	"errors"
	"net/http"
	"strings"

	"github.com/a-h/templ"

	"surtido/store/model"
	"surtido/store/support"
	screen "surtido/views/support"
	"surtido/web"
)

func (s *screens) startBatch(w http.ResponseWriter, r *http.Request) error {
	selection, err := inboxSelection(r)
	if err != nil {
		return err
	}
	id, err := s.store.Support.StartBatch(r.Context(), web.Actor(r), selection, inboxCommand(r))
	if err != nil {
		return refuseInPlace(w, r, err)
	}
	return web.Redirect(w, r, strings.TrimSuffix(screen.BatchPath(id)+"?"+r.URL.Query().Encode(), "?"))
}

func inboxSelection(r *http.Request) (selection support.Selection, err error) {
	if selection.Matching, err = inboxQuery(r); err != nil {
		return selection, err
	}
	for _, item := range r.PostForm["item"] {
		order, version, _ := strings.Cut(item, ":")
		orderID, orderErr := web.ParseID(order)
		seen, versionErr := web.ParseID(version)
		if err := errors.Join(orderErr, versionErr); err != nil {
			return selection, err
		}
		selection.Targets = append(selection.Targets, support.Target{OrderID: orderID, Version: seen})
	}
	selection.Through, err = web.PageKey(r, "through")
	return selection, err
}

func (s *screens) showBatch(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "batch")
	if err != nil {
		return err
	}
	batch, err := s.store.Support.Batch(r.Context(), web.Actor(r), id)
	if err != nil {
		return err
	}
	return web.Render(w, r, screen.Batch(batch))
}

func (s *screens) followBatch(r *http.Request) (web.Feed, error) {
	id, err := web.PathID(r, "batch")
	return web.Feed{
		Topics: []string{support.BatchTopic(id)}, Every: inboxRefresh,
		Render: func(ctx context.Context) (templ.Component, error) {
			batch, err := s.store.Support.Batch(ctx, model.ActorFrom(ctx), id)
			return screen.BatchState(batch), err
		},
	}, err
}

func (s *screens) stopBatch(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "batch")
	if err != nil {
		return err
	}
	if err := s.store.Support.StopBatch(r.Context(), web.Actor(r), id); err != nil {
		return err
	}
	w.WriteHeader(http.StatusNoContent)
	return nil
}
