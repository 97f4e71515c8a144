package handlers

import (
	"net/http"

	"surtido/views/files"
	"surtido/web"
)

func (s *screens) mapImport(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "id")
	if err != nil {
		return err
	}
	mapping := map[string]int{}
	for column := range r.PostForm {
		position, err := web.FormInt(r, column)
		if err != nil {
			return err
		}
		mapping[column] = int(position)
	}
	if err := s.store.Imports.Map(r.Context(), web.Actor(r), id, mapping); err != nil {
		return err
	}
	return web.Redirect(w, r, files.JobPath(id))
}

func (s *screens) confirmImport(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "id")
	if err != nil {
		return err
	}
	pass, err := web.FormInt(r, "pass")
	if err != nil {
		return err
	}
	if err := s.store.Imports.Confirm(r.Context(), web.Actor(r), id, int(pass)); err != nil {
		return err
	}
	return web.Redirect(w, r, files.JobPath(id))
}

func (s *screens) stopImport(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "id")
	if err != nil {
		return err
	}
	forgotten, err := s.store.Imports.Stop(r.Context(), web.Actor(r), id)
	switch {
	case err != nil:
		return err
	case forgotten:
		return web.Redirect(w, r, "/files")
	default:
		return web.Redirect(w, r, files.JobPath(id))
	}
}
