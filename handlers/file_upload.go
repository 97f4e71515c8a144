package handlers

import (
	"net/http"

	"surtido/store/imports"
	"surtido/store/model"
	"surtido/views/files"
	"surtido/web"
)

func (s kindScreens) showUpload(w http.ResponseWriter, r *http.Request) error {
	return web.Render(w, r, files.Upload(s.kind, nil))
}

func (s kindScreens) upload(w http.ResponseWriter, r *http.Request) error {
	var id int64
	file, name, err := web.Upload(r)
	if err == nil {
		id, err = s.store.Imports.Upload(r.Context(), web.Actor(r), imports.Request{Kind: s.kind.Name, Name: name, File: file})
	}
	switch {
	case model.IsKind(err, model.KindInvalid), model.IsKind(err, model.KindTooLarge):
		return web.RenderStatus(w, r, web.Status(err), files.Upload(s.kind, err))
	case err != nil:
		return err
	}
	return web.Redirect(w, r, files.JobPath(id))
}
