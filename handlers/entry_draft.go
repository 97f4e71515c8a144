package handlers

import (
	"net/http"
	"slices"
	"strconv"

	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/stock"
	"surtido/views/warehouse"
	"surtido/web"
)

const shownMatches = 8

// draftEntry opens an entry's form, and answers each of its buttons.
func (h *warehouseScreens) draftEntry(w http.ResponseWriter, r *http.Request, site warehouse.Site) error {
	d, err := h.readDraft(r, site)
	if err != nil {
		return err
	}
	if r.PostFormValue("save") != "" {
		var id int64
		if id, d.Refusal = h.saveEntry(r, site, d); d.Refusal == nil {
			return web.Redirect(w, r, warehouse.EntryPath(id))
		}
	} else {
		d.Refusal = h.editDraft(r, site, &d)
	}
	if d.Key, d.Refusal = formKey(r, d.Refusal); d.Kind == stock.Counted {
		if d.Categories, err = h.store.Catalog.Categories(r.Context(), web.Actor(r), site.Country); err != nil {
			return err
		}
	}
	if web.IsFragment(r) {
		return web.RenderForm(w, r, d.Refusal, warehouse.EntryForm(site, d))
	}
	return web.RenderForm(w, r, d.Refusal, warehouse.NewEntry(site, d))
}

// readDraft reads a form that repeats each field of a line once for every line.
func (h *warehouseScreens) readDraft(r *http.Request, site warehouse.Site) (warehouse.Draft, error) {
	typed := func(name string) string { return model.Storable(r.PostFormValue(name)) }
	d := warehouse.Draft{
		Kind: stock.Kind(r.PathValue("kind")), Destination: typed("destination"), Removing: typed("direction") != "add", Note: typed("note"),
	}
	if !slices.Contains(warehouse.EntryKinds, d.Kind) {
		return d, model.NotFound("error.not_found")
	}
	skus, cases, units, opened := r.PostForm["sku"], r.PostForm["cases"], r.PostForm["units"], r.PostForm["opened"]
	if n := len(skus); n > stock.MaxEntryLines || len(cases) != n || len(units) != n || len(opened) != n {
		return d, model.Invalid("web.unreadable")
	}
	found, err := h.findHoldings(r, site, catalog.ProductQuery{SKUs: append([]string{}, skus...)})
	if err != nil {
		return d, err
	}
	for i, sku := range skus {
		at := slices.IndexFunc(found, func(h stock.Holding) bool { return h.SKU == sku })
		mark, err := strconv.ParseInt(opened[i], 10, 64)
		if at < 0 || err != nil {
			return d, model.Invalid("web.unreadable")
		}
		d.Lines = append(d.Lines, warehouse.DraftLine{
			Holding: found[at], Cases: model.Storable(cases[i]), Units: model.Storable(units[i]), Opened: mark, Settled: typed(warehouse.SettledField(found[at])),
		})
	}
	return d, nil
}

// findHoldings reads until it has more than an entry can take.
func (h *warehouseScreens) findHoldings(r *http.Request, site warehouse.Site, query catalog.ProductQuery) (all []stock.Holding, _ error) {
	for query.Limit = stock.MaxEntryLines; ; {
		page, err := h.store.Stock.Holdings(r.Context(), web.Actor(r), stock.HoldingQuery{WarehouseID: site.ID, ProductQuery: query})
		if all, query.After = append(all, page.Items...), page.Next; err != nil || page.Next == "" || len(all) > stock.MaxEntryLines {
			return all, err
		}
	}
}

func (h *warehouseScreens) editDraft(r *http.Request, site warehouse.Site, d *warehouse.Draft) (err error) {
	var added []stock.Holding
	switch text := model.Storable(web.FormText(r, "q")); {
	case r.FormValue("remove") != "":
		d.Lines = slices.DeleteFunc(d.Lines, func(l warehouse.DraftLine) bool { return l.SKU == r.FormValue("remove") })
	case r.FormValue("add") != "":
		added, err = h.findHoldings(r, site, catalog.ProductQuery{SKUs: r.Form["add"][:1]})
	case r.FormValue("add_category") != "":
		added, err = h.findHoldings(r, site, catalog.ProductQuery{Category: r.FormValue("category")})
	case text != "":
		var page catalog.Page[stock.Holding]
		page, err = h.holdings(r, site, "", shownMatches)
		if added = onlyMatch(page.Items, text); added == nil {
			d.Search, d.Matches = text, page.Items
		}
	}
	for _, holding := range added {
		if !slices.ContainsFunc(d.Lines, func(l warehouse.DraftLine) bool { return l.ProductID == holding.ProductID }) {
			if len(d.Lines) == stock.MaxEntryLines {
				return model.Invalid("warehouse.entry.full", "Max", stock.MaxEntryLines)
			}
			d.Lines = append(d.Lines, warehouse.DraftLine{Holding: holding, Opened: holding.Mark})
		}
		d.Focus = added[0].SKU
	}
	return err
}

// onlyMatch is the product that a search leaves no doubt about: the only one found, or the only one with that very code.
func onlyMatch(found []stock.Holding, text string) []stock.Holding {
	if len(found) > 1 {
		found = slices.DeleteFunc(slices.Clone(found), func(h stock.Holding) bool {
			return model.CodeKey(h.SKU) != model.CodeKey(text) && h.Barcode != text
		})
	}
	if len(found) != 1 {
		return nil
	}
	return found
}
