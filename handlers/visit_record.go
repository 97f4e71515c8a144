package handlers

import (
	"net/http"
	"time"

	"surtido/store/model"
	"surtido/store/visits"
	"surtido/views/messages"
	"surtido/views/selling"
	"surtido/web"
)

func (s *screens) visitRoutes() []web.Route {
	return []web.Route{
		web.Handle("GET /shops/{shop}/visit", model.RecordVisits, s.showVisitForm),
		web.Handle("POST /shops/{shop}/visit", model.RecordVisits, s.recordVisit),
		web.Script("POST /offline/drafts/visit", model.RecordVisits, takeDraft(s.recordVisitDraft)),
		web.Handle("GET /visits", model.ReadReports, s.listVisits),
	}
}

func (s *screens) showVisitForm(w http.ResponseWriter, r *http.Request) error {
	shop, err := s.shopOf(r)
	if err != nil {
		return err
	}
	return web.Render(w, r, selling.VisitForm(shop))
}

func (s *screens) recordVisit(w http.ResponseWriter, r *http.Request) error {
	shop, err := s.shopOf(r)
	if err != nil {
		return err
	}
	visit := visits.NewVisit{Shop: shop.Code, Reason: visits.Reason(r.PostFormValue("reason")), Note: r.PostFormValue("note")}
	if err := s.store.Visits.Record(r.Context(), web.Actor(r), "", visit); err != nil {
		return err
	}
	return web.Redirect(w, r, "/shops")
}

type visitDraft struct {
	draftHead
	Reason visits.Reason `json:"reason"`
	Note   string        `json:"note"`
	At     time.Time     `json:"at"`
}

func (s *screens) recordVisitDraft(r *http.Request, draft visitDraft) (draftReceipt, error) {
	visit := visits.NewVisit{Shop: draft.Shop, Reason: draft.Reason, Note: draft.Note, At: draft.At.UTC()}
	err := s.store.Visits.Record(r.Context(), web.Actor(r), "visit:"+draft.ID, visit)
	return draftReceipt{Message: messages.T(r.Context(), "visit.recorded")}, err
}

func (s *screens) listVisits(w http.ResponseWriter, r *http.Request) error {
	before, err := web.PageKey(r, selling.CursorParam)
	if err != nil {
		return err
	}
	query := visits.Query{Code: web.FormText(r, "q"), Reason: visits.Reason(r.FormValue("reason")), Before: before}
	list, next, err := s.store.Visits.List(r.Context(), web.Actor(r), query)
	if err != nil {
		return err
	}
	if web.IsFragment(r) {
		return web.Render(w, r, selling.VisitResults(list, web.FormatPageKey(next)))
	}
	return web.Render(w, r, selling.VisitList(list, web.FormatPageKey(next)))
}
