package catalog

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Warehouse is where a shop's orders leave from. Its country sets their prices and currency.
type Warehouse struct {
	ID       int64
	Code     string
	Name     string
	Country  string
	TimeZone string
	Version  int
}

// Currency is that of the warehouse's country.
func (w Warehouse) Currency() string { return currencyOf(w.Country) }

func currencyOf(countryCode string) string {
	country, _ := model.CountryByCode(countryCode)
	return country.Currency
}

const selectWarehouses = `SELECT w.id, w.code, w.name, w.country, w.time_zone, w.version FROM warehouses w`

// Warehouses lists, by country and name, the warehouses of the actor's country or, in the field, of their shops.
func (c *Catalog) Warehouses(ctx context.Context, actor model.Actor) ([]Warehouse, error) {
	if err := actor.Require(model.ReadCatalog); err != nil {
		return nil, err
	}
	var where db.Where
	where.ShopsOf(actor)
	visible := where.SQL()
	if !actor.Role.IsStaff() {
		visible = `EXISTS (SELECT FROM shops s WHERE s.warehouse_id = w.id AND ` + visible + `)`
	}
	return db.All[Warehouse](ctx, c.db, selectWarehouses+` WHERE `+visible+` ORDER BY w.country, search_form(w.name), w.id`, where.Args...)
}
