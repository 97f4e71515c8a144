package handlers

import (
	"net/http"
	"strconv"

	"surtido/store/model"
	"surtido/views/documents"
	"surtido/web"
)

func (s *screens) documentRoutes() []web.Route {
	return []web.Route{
		web.Handle("GET /documents/{number}", model.ReadOrders, s.showDocument),
		web.Handle("GET /documents/{number}/pdf", model.ReadOrders, s.downloadDocument),
		web.Handle("GET /company", model.ManageSettings, s.listCompanies),
		web.Handle("GET /company/{country}", model.ManageSettings, showRecord(s.openCompany)),
		web.Handle("POST /company/{country}", model.ManageSettings, saveRecord(s.openCompany)),
	}
}

func (s *screens) showDocument(w http.ResponseWriter, r *http.Request) error {
	issued, err := s.store.Documents.Get(r.Context(), web.Actor(r), r.PathValue("number"))
	if err != nil {
		return err
	}
	return web.Render(w, r, documents.Page(issued))
}

func (s *screens) downloadDocument(w http.ResponseWriter, r *http.Request) error {
	issued, err := s.store.Documents.Get(r.Context(), web.Actor(r), r.PathValue("number"))
	if err != nil {
		return err
	}
	file, err := documents.PDF(r.Context(), issued)
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", file.ContentType)
	w.Header().Set("Content-Disposition", file.Disposition)
	w.Header().Set("Content-Length", strconv.Itoa(len(file.Bytes)))
	_, _ = w.Write(file.Bytes) // A client that has gone needs no answer.
	return nil
}
