package handlers

import (
	"net/http"
	"slices"

	"github.com/a-h/templ"

	"surtido/store/model"
	"surtido/store/reports"
	screen "surtido/views/reports"
	"surtido/web"
)

const topRows, rankingPage = 8, 50

func reportQuery(r *http.Request, lists ...reports.List) reports.Query {
	return reports.Query{
		Period: reports.Period(web.FormText(r, "period")), From: web.FormText(r, "from"), To: web.FormText(r, "to"),
		Country: web.FormText(r, "country"), Warehouse: web.FormText(r, "warehouse"), Vendor: web.FormText(r, "vendor"), Lists: lists,
	}
}

// renderFiltered shows the refusal of a filter beside the filters, so that it can be mended.
func renderFiltered(w http.ResponseWriter, r *http.Request, err error, page templ.Component) error {
	if err != nil && !model.IsKind(err, model.KindInvalid) && !model.IsKind(err, model.KindNotFound) {
		return err
	}
	if err != nil {
		return web.RenderStatus(w, r, web.Status(err), page)
	}
	return web.Render(w, r, page)
}

func (s *screens) showReport(w http.ResponseWriter, r *http.Request) error {
	actor, query := web.Actor(r), reportQuery(r, reports.Lists...)
	query.Limit, query.ListsIfOne = topRows, actor.Role.IsStaff()
	unreconciled, err := s.store.Reports.Unreconciled(r.Context(), actor)
	if err != nil {
		return err
	}
	report, err := s.store.Reports.Sales(r.Context(), actor, query)
	return renderFiltered(w, r, err, screen.Sales(report, unreconciled, err))
}

func listOf(r *http.Request) (reports.List, error) {
	list := reports.List(r.PathValue("list"))
	if !slices.Contains(reports.Lists, list) {
		return list, model.NotFound("error.not_found")
	}
	return list, nil
}

func (s *screens) showRanking(w http.ResponseWriter, r *http.Request) error {
	list, err := listOf(r)
	if err != nil {
		return err
	}
	after, err := web.FormInt(r, "after")
	if err != nil {
		return err
	}
	query := reportQuery(r, list)
	query.Skip, query.Limit = int(after), rankingPage
	report, err := s.store.Reports.Sales(r.Context(), web.Actor(r), query)
	return renderFiltered(w, r, err, screen.Ranking(report, query, err))
}

func (s *screens) showDebt(w http.ResponseWriter, r *http.Request) error {
	countries, err := s.store.Reports.Debt(r.Context(), web.Actor(r), reportQuery(r))
	if err != nil {
		return err
	}
	if web.IsFragment(r) {
		return web.Render(w, r, screen.DebtCards(countries))
	}
	return web.Render(w, r, screen.Debt(countries))
}
