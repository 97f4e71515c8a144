package handlers

import (
	"net/http"

	"surtido/store/reports"
	screen "surtido/views/reports"
	"surtido/views/ui"
	"surtido/web"
)

// exportWhole is exportPages for a list that is read at once.
func exportWhole[T any](w http.ResponseWriter, r *http.Request, sheet ui.Sheet[T], items []T, err error) error {
	return exportPages(w, r, sheet, func(int64) ([]T, int64, error) { return items, 0, err })
}

func (s *screens) exportCountries(w http.ResponseWriter, r *http.Request) error {
	report, err := s.store.Reports.Sales(r.Context(), web.Actor(r), reportQuery(r))
	return exportWhole(w, r, screen.CountrySheet(), report.Countries, err)
}

func (s *screens) exportSeries(w http.ResponseWriter, r *http.Request) error {
	report, err := s.store.Reports.Sales(r.Context(), web.Actor(r), reportQuery(r))
	points := screen.Flatten(report, func(c reports.Country) []reports.Point { return c.Series })
	return exportWhole(w, r, screen.SeriesSheet(), points, err)
}

func (s *screens) exportRanking(w http.ResponseWriter, r *http.Request) error {
	list, err := listOf(r)
	if err != nil {
		return err
	}
	report, err := s.store.Reports.Sales(r.Context(), web.Actor(r), reportQuery(r, list))
	rows := screen.Flatten(report, func(c reports.Country) []reports.Row { return c.Lists[list].Rows })
	return exportWhole(w, r, screen.RankingSheet(list), rows, err)
}

func (s *screens) exportDebt(w http.ResponseWriter, r *http.Request) error {
	countries, err := s.store.Reports.Debt(r.Context(), web.Actor(r), reportQuery(r))
	var rows []reports.WarehouseDebt
	for _, country := range countries {
		rows = append(rows, country.Warehouses...)
	}
	return exportWhole(w, r, screen.DebtSheet(), rows, err)
}
