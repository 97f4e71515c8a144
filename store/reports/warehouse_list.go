package reports

import (
	"context"
	"slices"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Warehouse is one that a report covers.
type Warehouse struct {
	ID                            int64
	Code, Name, Country, TimeZone string
}

func (w Warehouse) dayOf(at time.Time) (time.Time, error) {
	zone, err := model.Zone(w.TimeZone)
	if err != nil {
		return at, err
	}
	return model.LocalDay(at, zone), nil
}

// warehousesOf lists those of the actor's country or, for a vendor, those where they have shops or have sold.
func warehousesOf(ctx context.Context, q db.Querier, actor model.Actor) ([]Warehouse, error) {
	var where db.Where
	if actor.Role == model.RoleVendor {
		where.And(`id = ANY (ARRAY(SELECT warehouse_id FROM shops WHERE vendor_id = ?::bigint))
			OR (SELECT true FROM rollups WHERE vendor_id = ? AND warehouse_id = w.id ORDER BY products LIMIT 1)
			OR id = ANY (ARRAY(SELECT warehouse_id FROM orders WHERE vendor_id = ? ORDER BY id DESC LIMIT 100))`, actor.ID, actor.ID, actor.ID)
	} else {
		where.ShopsOf(actor)
	}
	return db.All[Warehouse](ctx, q, `SELECT id, code, name, country, time_zone FROM warehouses w WHERE `+where.SQL()+`
		ORDER BY country, search_form(name), id`, where.Args...)
}

// narrow keeps the warehouses of a country and with a code, either of which may be empty.
func narrow(all []Warehouse, country, code string) ([]Warehouse, error) {
	country, code = model.CodeKey(country), model.CodeKey(code)
	kept := slices.DeleteFunc(slices.Clone(all), func(w Warehouse) bool {
		return country != "" && w.Country != country || code != "" && model.CodeKey(w.Code) != code
	})
	if len(kept) == 0 && country+code != "" {
		return nil, model.NotFound("reports.no_warehouse")
	}
	return kept, nil
}
