package handlers

import (
	"cmp"
	"crypto/rand"
	"net/http"
	"slices"
	"strconv"
	"time"

	"surtido/internal/table"
	"surtido/store"
	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/views/messages"
	"surtido/views/warehouse"
	"surtido/web"
)

// warehouseScreens are the handlers of stock, the dispatch board and returns.
type warehouseScreens struct{ store *store.Store }

// siteCookie remembers the last warehouse that a browser chose.
const siteCookie = "warehouse"

type siteHandler func(http.ResponseWriter, *http.Request, warehouse.Site) error

// at gives a handler its warehouse.
func (h *warehouseScreens) at(handler siteHandler) web.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		site, err := h.siteOf(r)
		switch {
		case err != nil:
			return err
		case site.ID == 0:
			return web.Render(w, r, warehouse.NoSite())
		case r.FormValue(warehouse.SiteParam) != "":
			web.Remember(w, r, siteCookie, strconv.FormatInt(site.ID, 10))
		}
		return handler(w, r, site)
	}
}

// siteOf finds the warehouse that the request names, or else the last one chosen, or else the oldest.
func (h *warehouseScreens) siteOf(r *http.Request) (site warehouse.Site, err error) {
	if site.All, err = h.store.Catalog.Warehouses(r.Context(), web.Actor(r)); err != nil || len(site.All) == 0 {
		return site, err
	}
	site.Warehouse = slices.MinFunc(site.All, func(a, b catalog.Warehouse) int { return cmp.Compare(a.ID, b.ID) })
	asked := model.CodeKey(r.FormValue(warehouse.SiteParam))
	last := web.Remembered(r, siteCookie)
	for _, each := range site.All {
		if asked == model.CodeKey(each.Code) || asked == "" && last == strconv.FormatInt(each.ID, 10) {
			site.Warehouse = each
			return site, nil
		}
	}
	if asked != "" {
		return site, model.NotFound("catalog.unknown_warehouse", "Code", model.Clip(asked, model.MaxCodeLength))
	}
	return site, nil
}

// formKey gives the key that makes a form act once, and the refusal to show with it. A form that was
// saved and then sent again with other values is told so, and gets a new key.
func formKey(r *http.Request, refusal error) (string, error) {
	if known := model.AsError(refusal); known != nil && known.Key == "error.key_reused" {
		return rand.Text(), model.Conflict("warehouse.form_saved")
	}
	return cmp.Or(model.Storable(r.PostFormValue("key")), rand.Text()), refusal
}

// exportPageSize is cut to the largest page that each list gives.
const exportPageSize = 2000

// downloadPages streams a list that page reads from a key, until it gives the zero key.
func downloadPages[Item any, Key comparable](
	w http.ResponseWriter, r *http.Request, name string, columns []string, page func(Key) ([]Item, Key, error), row func(Item) []any,
) error {
	var last Key
	items, next, err := page(last)
	if err != nil {
		return err
	}
	return web.Download(w, r, name, warehouse.Headers(r.Context(), columns...), func(out table.Writer) error {
		for err == nil {
			for _, item := range items {
				if err := out.Write(row(item)...); err != nil {
					return err
				}
			}
			if next == last {
				break
			}
			items, next, err = page(next)
		}
		return err
	})
}

// localTime writes a moment for a spreadsheet.
func localTime(site warehouse.Site, at time.Time) string {
	return messages.In(at, site.TimeZone).Format(time.DateTime)
}
