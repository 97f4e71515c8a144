package handlers

import (
	"net/http"

	"surtido/internal/table"
	"surtido/store/model"
	"surtido/store/shipping"
	"surtido/views/warehouse"
	"surtido/web"
)

func (h *warehouseScreens) listReturns(w http.ResponseWriter, r *http.Request, site warehouse.Site) error {
	var refusal error
	if number := web.FormText(r, "waybill"); number != "" {
		var id int64
		if id, refusal = h.store.Shipping.Find(r.Context(), web.Actor(r), number); refusal == nil {
			return web.Redirect(w, r, warehouse.ReturnPath(id))
		}
	}
	before, err := web.PageKey(r, warehouse.CursorParam)
	if err != nil {
		return err
	}
	rows, next, err := h.store.Shipping.Returns(r.Context(), web.Actor(r), site.ID, before, 0)
	if err != nil {
		return err
	}
	return web.RenderForm(w, r, refusal, warehouse.ReturnList(site, rows, web.FormatPageKey(next), refusal))
}

// exportReturns has no column of waybills by that name, because such a file, if uploaded, would return all of each.
func (h *warehouseScreens) exportReturns(w http.ResponseWriter, r *http.Request, site warehouse.Site) error {
	columns := []string{"credit_note", "when", "order", "shop", "name", "restocked", "written_off", "currency", "total", "reason", "who"}
	return downloadPages(w, r, "credit-notes", columns, func(before int64) ([]shipping.ReturnRow, int64, error) {
		return h.store.Shipping.Returns(r.Context(), web.Actor(r), site.ID, before, exportPageSize)
	}, func(b shipping.ReturnRow) []any {
		total := table.Number(model.Money{Minor: b.Total, Currency: b.Currency}.Decimal())
		return []any{
			b.CreditNote, localTime(site, b.At), model.OrderNumber(b.OrderID), b.ShopCode, b.ShopName, b.Restocked, b.WrittenOff, b.Currency, total, b.Reason, b.ActorName,
		}
	})
}
