package handlers

import (
	"fmt"
	"net/http"

	"surtido/internal/table"
	"surtido/store/catalog"
	"surtido/store/model"
	screen "surtido/views/catalog"
	"surtido/views/messages"
	"surtido/web"
)

func (s *screens) listVendors(w http.ResponseWriter, r *http.Request) error {
	portfolios, err := s.store.Catalog.Portfolios(r.Context(), web.Actor(r), catalogQuery(r))
	if err != nil {
		return err
	}
	return renderList(w, r, screen.VendorList(portfolios), screen.VendorResults(portfolios))
}

func (s *screens) exportVendors(w http.ResponseWriter, r *http.Request) error {
	ctx := r.Context()
	header := []string{
		messages.T(ctx, "files.column.login"), messages.T(ctx, "files.column.name"), messages.T(ctx, "files.column.country"),
		messages.T(ctx, "catalog.section.shops"),
	}
	return web.Download(w, r, "vendors", header, func(file table.Writer) error {
		for query := (catalog.Query{Limit: catalog.LongestPage}); ; {
			page, err := s.store.Catalog.Portfolios(ctx, web.Actor(r), query)
			for _, p := range page.Items {
				if err := file.Write(p.Login, p.Name, p.Country, p.Shops); err != nil {
					return err
				}
			}
			if query.After = page.Next; err != nil || page.Next == "" {
				return err
			}
		}
	})
}

func (s *screens) showVendorShops(w http.ResponseWriter, r *http.Request) error {
	moved, _ := web.FormInt(r, "moved")
	return s.renderHandover(w, r, screen.Handover{Moved: int(moved)})
}

func (s *screens) moveVendorShops(w http.ResponseWriter, r *http.Request) (err error) {
	chosen := catalog.Reassignment{Version: r.FormValue(screen.VersionField), To: web.FormText(r, "to"), All: r.FormValue("all") != ""}
	if chosen.FromID, err = web.PathID(r, "id"); err != nil {
		return err
	}
	for _, text := range r.PostForm["shop"] {
		id, err := web.ParseID(text)
		if err != nil {
			return err
		}
		chosen.ShopIDs = append(chosen.ShopIDs, id)
	}
	moved, err := s.store.Catalog.ReassignShops(r.Context(), web.Actor(r), chosen)
	if err != nil {
		return s.renderHandover(w, r, screen.Handover{Chosen: chosen, Problem: err})
	}
	// The colleague's page shows the result, and is there even if the vendor has left and now has no shops.
	return web.Redirect(w, r, fmt.Sprint(screen.Vendors.Of(moved.ToID), "?moved=", len(moved.ShopIDs)))
}

func (s *screens) renderHandover(w http.ResponseWriter, r *http.Request, h screen.Handover) error {
	ctx, actor := r.Context(), web.Actor(r)
	id, err := web.PathID(r, "id")
	if err != nil {
		return err
	}
	// The version is read before the shops, so that it is never newer than what is shown.
	if h.Portfolio, err = s.store.Catalog.Portfolio(ctx, actor, id); err != nil {
		return err
	}
	query := catalog.ShopQuery{Only: catalog.ShopFilter{VendorID: id}, After: catalogQuery(r).After, Limit: catalog.LongestPage}
	if h.Shops, err = s.store.Catalog.Shops(ctx, actor, query); err != nil {
		return err
	}
	if actor.Can(model.WriteCatalog) {
		if h.Colleagues, err = s.store.Catalog.Vendors(ctx, actor); err != nil {
			return err
		}
	}
	return web.RenderForm(w, r, h.Problem, screen.VendorShops(h))
}
