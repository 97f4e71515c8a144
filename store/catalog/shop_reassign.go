package catalog

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Reassignment gives a vendor's shops to a colleague.
type Reassignment struct {
	FromID  int64
	Version string // of the Portfolio that the editor saw
	To      string // a login
	All     bool
	ShopIDs []int64 // unless All
}

// Reassigned says which shops moved.
type Reassigned struct {
	FromID  int64   `json:"from_id"`
	ToID    int64   `json:"to_id"`
	ShopIDs []int64 `json:"shop_ids"`
}

var reassignShops = gate.Declare("shops.reassign", model.WriteCatalog, gate.Each(applyReassignment), gate.UndoWith(undoReassignment))

// ReassignShops moves every chosen shop or none. Past sales stay with whoever made them.
func (c *Catalog) ReassignShops(ctx context.Context, actor model.Actor, reassignment Reassignment) (Reassigned, error) {
	return reassignShops.Do(ctx, c.db, actor, "", reassignment)
}

func applyReassignment(ctx context.Context, tx *db.Tx, write *gate.Write[Reassignment, Reassigned]) error {
	in, countries := write.In, CountriesOf(write.Actor)
	s, err := enter(ctx, tx, write.Actor)
	if err != nil {
		return err
	}
	from, err := portfolioOf(ctx, tx, write.Actor, in.FromID)
	if err != nil {
		return err
	}
	if from.Version != in.Version {
		return s.stalePortfolio(ctx, from, in.ShopIDs)
	}
	to, found, err := db.First[Vendor](ctx, tx, `SELECT `+vendorColumns+` FROM users v WHERE key = $2 AND `+isActiveVendor+` AND `+worksHere,
		countries, model.CodeKey(in.To))
	if err != nil {
		return err
	}
	if !found || to.ID == from.ID {
		return model.Invalid("catalog.no_colleague")
	}
	type shop struct {
		ID            int64
		Name, Country string
	}
	lockShopsOf(tx, from.ID)
	shops, err := db.All[shop](ctx, tx, `
		UPDATE shops s SET vendor_id = $3, version = s.version + 1 FROM warehouses w
		WHERE w.id = s.warehouse_id AND w.country = ANY ($1) AND s.vendor_id = $2 AND ($4 OR s.id = ANY ($5)) RETURNING s.id, s.name, w.country`,
		countries, from.ID, to.ID, in.All, in.ShopIDs)
	if err != nil {
		return err
	}
	if len(shops) == 0 {
		return model.Invalid("catalog.no_shops_chosen")
	}
	for _, shop := range shops {
		if to.Country != "" && to.Country != shop.Country {
			return model.Invalid("catalog.colleague_elsewhere", "Name", to.Name, "Country", to.Country, "Shop", shop.Name)
		}
	}
	write.Out, write.Subject = Reassigned{from.ID, to.ID, db.Column(shops, func(s shop) int64 { return s.ID })}, "user:"+from.Login
	return nil
}

// lockShopsOf takes a vendor's shops by id, as orders and payments do. An update would take them in any order.
func lockShopsOf(tx *db.Tx, vendorID int64) {
	tx.Queue(`SELECT FROM shops WHERE vendor_id = $1 ORDER BY id FOR NO KEY UPDATE`, vendorID)
}

// stalePortfolio says who now has each chosen shop that has left.
func (s *scope) stalePortfolio(ctx context.Context, from Portfolio, chosen []int64) error {
	type departure struct{ Shop, Vendor string }
	departures, err := db.All[departure](ctx, s.tx, `
		SELECT s.name, coalesce((SELECT name FROM users WHERE id = s.vendor_id), '') FROM shops s JOIN warehouses w ON w.id = s.warehouse_id
		WHERE w.country = ANY ($1) AND s.id = ANY ($2) AND s.vendor_id IS DISTINCT FROM $3 ORDER BY s.search LIMIT $4`,
		CountriesOf(s.actor), chosen, from.ID, maxPageSize)
	if err != nil {
		return err
	}
	return model.Conflict("catalog.portfolio_changed", "Name", from.Name, "Count", from.Shops).With(db.Column(departures, func(d departure) *model.Error {
		if d.Vendor == "" {
			return model.Conflict("catalog.shop_now_alone", "Shop", d.Shop)
		}
		return model.Conflict("catalog.shop_now_with", "Shop", d.Shop, "Name", d.Vendor)
	})...)
}

// undoReassignment leaves alone a shop that someone has moved again.
func undoReassignment(ctx context.Context, tx *db.Tx, write gate.Undoing[any, Reassigned]) error {
	_, err := enter(ctx, tx, model.System)
	lockShopsOf(tx, write.Out.ToID)
	tx.Queue(`UPDATE shops SET vendor_id = $1, version = version + 1 WHERE vendor_id = $2 AND id = ANY ($3)`,
		write.Out.FromID, write.Out.ToID, write.Out.ShopIDs)
	return err
}
