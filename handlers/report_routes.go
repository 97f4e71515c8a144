package handlers

import (
	"surtido/store/model"
	"surtido/web"
)

func (s *screens) reportRoutes() []web.Route {
	return []web.Route{
		web.Handle("GET /reports", model.ReadReports, s.showReport),
		exportRoute("/reports", model.ReadReports, s.exportCountries),
		exportRoute("/reports/series", model.ReadReports, s.exportSeries),
		web.Handle("GET /reports/debt", model.ReadReports, s.showDebt),
		exportRoute("/reports/debt", model.ReadReports, s.exportDebt),
		web.Handle("GET /reports/{list}", model.ReadReports, s.showRanking),
		exportRoute("/reports/{list}", model.ReadReports, s.exportRanking),
		web.Handle("GET /reports/reconciliations", model.Reconcile, s.listReconciliations),
		web.Socket("GET /reports/reconciliations/live", model.Reconcile, s.followReconciliations),
		exportRoute("/reports/reconciliations", model.Reconcile, s.exportReconciliations),
		web.Handle("POST /reports/reconciliations", model.Reconcile, s.reconcile).Limited(web.DefaultMaxBody, web.FileTimeout),
	}
}
