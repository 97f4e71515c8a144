package handlers

import (
	"net/http"

	"surtido/internal/table"
	"surtido/store/imports"
	"surtido/store/model"
	"surtido/views/files"
	"surtido/web"
)

// fileRoutes gives each kind of file routes of its own, because each has its own permission.
// The store gives a job only to its uploader, and only while they may import its kind.
func (s *screens) fileRoutes() []web.Route {
	routes := []web.Route{
		web.Handle("GET /files", model.UseFiles, s.listFiles),
		web.Handle("GET /files/jobs/{id}", model.UseFiles, s.showImport),
		web.Socket("GET /files/jobs/{id}/live", model.UseFiles, s.followImport),
		web.Handle("GET /files/jobs/{id}/rejected", model.UseFiles, s.downloadRejected).Limited(0, web.FileTimeout),
		web.Handle("POST /files/jobs/{id}/columns", model.UseFiles, s.mapImport),
		web.Handle("POST /files/jobs/{id}/confirm", model.UseFiles, s.confirmImport),
		web.Handle("POST /files/jobs/{id}/stop", model.UseFiles, s.stopImport),
	}
	for _, kind := range imports.Describe() {
		path, screens := "/files/"+kind.Name, kindScreens{s, kind}
		routes = append(routes,
			web.Handle("GET "+path, kind.Import, screens.showUpload),
			web.Handle("POST "+path, kind.Import, screens.upload).Limited(table.MaxBytes+web.DefaultMaxBody, web.FileTimeout),
			web.Handle("GET "+path+"/template", kind.Import, screens.downloadTemplate),
			web.Handle("GET "+path+"/export", kind.Export, screens.export).Limited(0, web.FileTimeout),
		)
	}
	return routes
}

// kindScreens are the screens of one kind of file.
type kindScreens struct {
	*screens
	kind imports.Kind
}

func (s *screens) listFiles(w http.ResponseWriter, r *http.Request) error {
	before, err := web.PageKey(r, "before")
	if err != nil {
		return err
	}
	jobs, next, err := s.store.Imports.Jobs(r.Context(), web.Actor(r), before)
	if err != nil {
		return err
	}
	return web.Render(w, r, files.List(jobs, web.FormatPageKey(next)))
}
