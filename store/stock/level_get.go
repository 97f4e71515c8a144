package stock

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Place names an item by its codes.
type Place struct {
	Warehouse string `json:"warehouse"`
	SKU       string `json:"sku"`
}

// Level returns an item's exact level. Vendors and shopkeepers see only the warehouses of their shops.
func (s *Stock) Level(ctx context.Context, actor model.Actor, place Place) (Level, error) {
	if err := actor.Require(model.ReadStock); err != nil {
		return Level{}, err
	}
	found, err := find(ctx, s.db, actor, []Place{place})
	if err != nil {
		return Level{}, err
	}
	if err := found[0].missing(place, model.NotFound); err != nil {
		return Level{}, err
	}
	return found[0].Level, nil
}

type foundItem struct {
	Item
	Level
}

// find looks places up, in order. A warehouse or product that the actor can't see has id zero.
func find(ctx context.Context, q db.Querier, actor model.Actor, places []Place) ([]foundItem, error) {
	var visible db.Where
	warehouses := visible.Arg(db.Column(places, func(p Place) string { return model.CodeKey(p.Warehouse) }))
	skus := visible.Arg(db.Column(places, func(p Place) string { return model.CodeKey(p.SKU) }))
	visible.ShopsOf(actor)
	condition := visible.SQL()
	if !actor.Role.IsStaff() {
		condition = `EXISTS (SELECT FROM shops s WHERE s.warehouse_id = w.id AND ` + condition + `)`
	}
	return db.All[foundItem](ctx, q, `
		SELECT coalesce(w.id, 0), coalesce(p.id, 0), coalesce(l.on_hand, 0), coalesce(l.reserved, 0)
		FROM unnest(`+warehouses+`::text[], `+skus+`::text[]) WITH ORDINALITY asked (warehouse, sku, position)
		LEFT JOIN warehouses w ON w.key = asked.warehouse AND `+condition+`
		LEFT JOIN products p ON p.key = asked.sku
		LEFT JOIN stock l ON (l.warehouse_id, l.product_id) = (w.id, p.id)
		ORDER BY position`, visible.Args...)
}

func (f foundItem) missing(place Place, refuse func(string, ...any) *model.Error) error {
	switch {
	case f.WarehouseID == 0:
		return refuse("catalog.unknown_warehouse", "Code", model.Clip(place.Warehouse, model.MaxCodeLength))
	case f.ProductID == 0:
		return refuse("catalog.unknown_product", "Code", model.Clip(place.SKU, model.MaxCodeLength))
	}
	return nil
}
