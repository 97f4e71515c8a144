package handlers

import (
	"net/http"

	"surtido/store/model"
	"surtido/store/shipping"
	"surtido/views/selling"
	"surtido/views/warehouse"
	"surtido/web"
)

func (h *warehouseScreens) showReturn(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "order")
	if err != nil {
		return err
	}
	return h.renderReturn(w, r, id, warehouse.ReturnDraft{})
}

func (h *warehouseScreens) renderReturn(w http.ResponseWriter, r *http.Request, id int64, d warehouse.ReturnDraft) error {
	order, err := h.store.Shipping.Order(r.Context(), web.Actor(r), id)
	if err != nil {
		return err
	}
	d.Key, d.Refusal = formKey(r, d.Refusal)
	return web.RenderForm(w, r, d.Refusal, warehouse.ReturnForm(order, d))
}

func (h *warehouseScreens) takeReturn(w http.ResponseWriter, r *http.Request) error {
	id, err := web.PathID(r, "order")
	if err != nil {
		return err
	}
	version, err := web.FormInt(r, "version")
	if err != nil {
		return err
	}
	d, lines := readReturn(r)
	if d.Refusal == nil {
		back := shipping.Return{Target: shipping.Target{OrderID: id, Version: int(version)}, Lines: lines}
		_, d.Refusal = h.store.Shipping.Return(r.Context(), web.Actor(r), r.PostFormValue("key"), back)
	}
	if d.Refusal != nil {
		return h.renderReturn(w, r, id, d)
	}
	return web.Redirect(w, r, selling.OrderPath(id))
}

// readReturn gives what was typed, and a line for each quantity that isn't zero.
func readReturn(r *http.Request) (d warehouse.ReturnDraft, lines []shipping.Back) {
	d = warehouse.ReturnDraft{Reason: model.Storable(r.PostFormValue("reason")), Restocked: map[string]string{}, WrittenOff: map[string]string{}}
	skus, restocked, writtenOff := r.PostForm["sku"], r.PostForm["restocked"], r.PostForm["written_off"]
	if len(restocked) != len(skus) || len(writtenOff) != len(skus) {
		d.Refusal = model.Invalid("web.unreadable")
		return d, nil
	}
	for i, sku := range skus {
		d.Restocked[sku], d.WrittenOff[sku] = model.Storable(restocked[i]), model.Storable(writtenOff[i])
		for fate, text := range []string{restocked[i], writtenOff[i]} {
			if units, err := parseQuantity(text); err != nil {
				d.Refusal = err
			} else if units > 0 {
				lines = append(lines, shipping.Back{SKU: sku, Units: units, WrittenOff: fate == 1, Reason: r.PostFormValue("reason")})
			}
		}
	}
	return d, lines
}
