package handlers

import (
	"context"
	"net/http"
	"net/url"

	"github.com/a-h/templ"

	"surtido/store/model"
	"surtido/store/reports"
	screen "surtido/views/reports"
	"surtido/web"
)

func reconciliationQuery(r *http.Request) (reports.ReconciliationQuery, error) {
	after, err := web.PageKey(r, "after")
	return reports.ReconciliationQuery{
		Warehouse: web.FormText(r, "warehouse"), Day: web.FormText(r, "day"), Differing: web.FormText(r, "only") != "", After: after,
	}, err
}

func (s *screens) listReconciliations(w http.ResponseWriter, r *http.Request) error {
	query, err := reconciliationQuery(r)
	if err != nil {
		return err
	}
	page, err := s.store.Reports.Reconciliations(r.Context(), web.Actor(r), query)
	return renderFiltered(w, r, err, screen.Reconciliations(page, query, err))
}

func (s *screens) followReconciliations(r *http.Request) (web.Feed, error) {
	query, err := reconciliationQuery(r)
	return web.Feed{
		Topics: []string{reports.TopicReconciliations},
		Render: func(ctx context.Context) (templ.Component, error) {
			page, err := s.store.Reports.Reconciliations(ctx, model.ActorFrom(ctx), query)
			return screen.ReconciliationResults(page), err
		},
	}, err
}

func (s *screens) exportReconciliations(w http.ResponseWriter, r *http.Request) error {
	query, err := reconciliationQuery(r)
	if err != nil {
		return err
	}
	return exportPages(w, r, screen.ReconciliationSheet(), func(key int64) ([]reports.Reconciliation, int64, error) {
		query.After = key
		page, err := s.store.Reports.Reconciliations(r.Context(), web.Actor(r), query)
		return page.Items, page.Next, err
	})
}

func (s *screens) reconcile(w http.ResponseWriter, r *http.Request) error {
	asked := reports.ReconciliationQuery{Day: web.FormText(r, "day"), Warehouse: web.FormText(r, "warehouse")}
	_, refusal := s.store.Reports.Reconcile(r.Context(), web.Actor(r), asked.Day, asked.Warehouse)
	if refusal == nil {
		return web.Redirect(w, r, screen.ReconciliationsPath+"?"+url.Values{"day": {asked.Day}, "warehouse": {asked.Warehouse}}.Encode())
	}
	page, err := s.store.Reports.Reconciliations(r.Context(), web.Actor(r), reports.ReconciliationQuery{})
	if err != nil {
		return err
	}
	return renderFiltered(w, r, refusal, screen.Reconciliations(page, asked, refusal))
}
