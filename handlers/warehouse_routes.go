package handlers

import (
	"surtido/store/model"
	"surtido/web"
)

func (s *screens) warehouseRoutes() []web.Route {
	h := &warehouseScreens{s.store}
	export := func(pattern string, handler siteHandler) web.Route {
		return web.Handle(pattern, model.ReadWarehouse, h.at(handler)).Limited(0, web.FileTimeout)
	}
	return []web.Route{
		web.Handle("GET /stock", model.ReadWarehouse, h.at(h.listStock)),
		export("GET /stock/export", h.exportStock),
		web.Handle("GET /stock/{product}", model.ReadWarehouse, h.at(h.showHistory)),
		web.Handle("POST /stock/{product}", model.WriteStock, h.at(h.setMinimum)),
		export("GET /stock/export/{product}", h.exportHistory),
		web.Handle("GET /stock/new/{kind}", model.WriteStock, h.at(h.draftEntry)),
		web.Handle("POST /stock/new/{kind}", model.WriteStock, h.at(h.draftEntry)),
		web.Handle("GET /movements", model.ReadWarehouse, h.at(h.listEntries)),
		export("GET /movements/export", h.exportEntries),
		web.Handle("GET /movements/{entry}", model.ReadWarehouse, h.showEntry),
		web.Handle("POST /movements/{entry}", model.WriteStock, h.reverseEntry),

		web.Handle("GET /dispatch", model.ReadWarehouse, h.at(h.showBoard)),
		web.Socket("GET /dispatch/live", model.ReadWarehouse, h.followBoard),
		export("GET /dispatch/export", h.exportBoard),
		web.Handle("GET /dispatch/picking", model.ReadWarehouse, h.printPickingList),
		web.Handle("GET /dispatch/notes", model.ReadWarehouse, h.printNotes),
		web.Handle("POST /dispatch/{step}", model.ShipOrders, h.markOrders),
		web.Handle("GET /returns", model.ReadWarehouse, h.at(h.listReturns)),
		export("GET /returns/export", h.exportReturns),
		web.Handle("GET /returns/{order}", model.ShipOrders, h.showReturn),
		web.Handle("POST /returns/{order}", model.ShipOrders, h.takeReturn),
	}
}
