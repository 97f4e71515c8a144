package handlers

import (
	"net/http"
	"slices"
	"time"

	"surtido/store/shipping"
	"surtido/views/warehouse"
	"surtido/web"
)

// chosenOrders reads the order of a row's own button, or else the ticked ones.
func chosenOrders(r *http.Request) (targets []shipping.Target, ids []int64, _ error) {
	name := "order"
	if r.FormValue("only") != "" {
		name = "only"
	}
	for _, text := range r.Form[name] {
		target, err := shipping.ParseTarget(text)
		if err != nil {
			return nil, nil, err
		}
		targets, ids = append(targets, target), append(ids, target.OrderID)
	}
	return targets, ids, nil
}

func (h *warehouseScreens) markOrders(w http.ResponseWriter, r *http.Request) error {
	targets, _, err := chosenOrders(r)
	if err != nil {
		return err
	}
	step := shipping.Step(r.PathValue("step"))
	marked, err := h.store.Shipping.Mark(r.Context(), web.Actor(r), step, targets...)
	if err != nil {
		return err
	}
	if at := slices.IndexFunc(marked, func(m shipping.Marked) bool { return m.Refusal != nil }); at >= 0 {
		err = marked[at].Refusal
	}
	return web.RenderForm(w, r, err, warehouse.Marked(r.Context(), step, marked))
}

func (h *warehouseScreens) printPickingList(w http.ResponseWriter, r *http.Request) error {
	_, ids, err := chosenOrders(r)
	if err != nil {
		return err
	}
	list, err := h.store.Shipping.PickingList(r.Context(), web.Actor(r), ids)
	if err != nil {
		return err
	}
	return web.Render(w, r, warehouse.PickingList(list, time.Now()))
}

func (h *warehouseScreens) printNotes(w http.ResponseWriter, r *http.Request) error {
	_, ids, err := chosenOrders(r)
	if err != nil {
		return err
	}
	notes, err := h.store.Shipping.Notes(r.Context(), web.Actor(r), ids)
	if err != nil {
		return err
	}
	return web.Render(w, r, warehouse.Notes(notes))
}
