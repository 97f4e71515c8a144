package catalog

import (
	"context"
	"slices"

	"surtido/store/model"
)

// Warehouse finds one of Warehouses by its code.
func (c *Catalog) Warehouse(ctx context.Context, actor model.Actor, code string) (Warehouse, error) {
	return c.warehouse(ctx, actor, func(w Warehouse) bool { return model.CodeKey(w.Code) == model.CodeKey(code) })
}

// WarehouseByID is Warehouse for an id.
func (c *Catalog) WarehouseByID(ctx context.Context, actor model.Actor, id int64) (Warehouse, error) {
	return c.warehouse(ctx, actor, func(w Warehouse) bool { return w.ID == id })
}

func (c *Catalog) warehouse(ctx context.Context, actor model.Actor, is func(Warehouse) bool) (Warehouse, error) {
	all, err := c.Warehouses(ctx, actor)
	if err != nil {
		return Warehouse{}, err
	}
	if at := slices.IndexFunc(all, is); at >= 0 {
		return all[at], nil
	}
	return Warehouse{}, model.NotFound("error.not_found")
}
