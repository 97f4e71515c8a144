package handlers

import (
	"fmt"
	"net/http"

	"surtido/internal/table"
	"surtido/store/imports"
	"surtido/store/model"
	"surtido/views/files"
	"surtido/views/messages"
	"surtido/web"
)

func (s kindScreens) downloadTemplate(w http.ResponseWriter, r *http.Request) error {
	return web.Download(w, r, s.kind.Name+"-template", files.Headers(r.Context(), s.kind), func(table.Writer) error { return nil })
}

func (s kindScreens) export(w http.ResponseWriter, r *http.Request) error {
	return s.store.Imports.Export(r.Context(), web.Actor(r), s.kind.Name, func([]string) (table.Writer, error) {
		return web.Attach(w, s.kind.Name, web.AskedFormat(r), files.Headers(r.Context(), s.kind))
	})
}

func (s *screens) downloadRejected(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "id")
	if err != nil {
		return err
	}
	ctx := r.Context()
	return s.store.Imports.WriteRejected(ctx, web.Actor(r), id, imports.RejectedFile{
		Headers: [2]string{messages.T(ctx, "files.row"), messages.T(ctx, "files.problem")},
		Explain: func(reason *model.Error) string { return files.Explain(ctx, reason) },
		Create: func(format table.Format, header []string) (table.Writer, error) {
			return web.Attach(w, fmt.Sprint("rejected-", id), format, header)
		},
	})
}
