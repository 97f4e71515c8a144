package catalog

import (
	"cmp"
	"context"
	"strings"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// WarehouseChange adds a warehouse, or changes the one with its code.
type WarehouseChange struct {
	Code     string
	Version  int // the one that the editor saw; zero: any
	Name     Optional[string]
	Country  Optional[string]
	TimeZone Optional[string] // empty: the country's main zone
}

// SaveWarehouses carries out changes in one transaction, and gives an outcome for each.
func (c *Catalog) SaveWarehouses(ctx context.Context, batch Batch, changes []WarehouseChange) ([]Outcome, error) {
	return save(ctx, c, saveWarehouses, batch, changes)
}

type warehouseRecord struct {
	Key      string `json:"key"`
	Code     string `json:"code"`
	Name     string `json:"name"`
	Country  string `json:"country"`
	TimeZone string `json:"time_zone"`
}

func (r warehouseRecord) identity() string { return r.Key }

var saveWarehouses = declare(table[warehouseRecord]{
	name: "warehouses", key: []string{"key"}, columns: []string{"code", "name", "country", "time_zone"}, check: checkWarehouse,
}, func(_ context.Context, _ *scope, changes []WarehouseChange) ([]draft[warehouseRecord], error) {
	return db.Column(changes, WarehouseChange.draft), nil
})

func (c WarehouseChange) draft() draft[warehouseRecord] {
	if err := checkCode("code", c.Code); err != nil {
		return refused[warehouseRecord](err)
	}
	blank := warehouseRecord{Key: model.CodeKey(c.Code), Code: strings.TrimSpace(c.Code)}
	return draft[warehouseRecord]{blank: blank, version: c.Version, edit: func(r *warehouseRecord) error {
		c.Name.copyTo(&r.Name)
		if code := model.CodeKey(c.Country.Value); c.Country.IsSet && code != r.Country {
			r.Country, r.TimeZone = code, ""
		}
		c.TimeZone.copyTo(&r.TimeZone)
		country, _ := model.CountryByCode(r.Country)
		r.TimeZone = cmp.Or(r.TimeZone, country.Zone)
		return nil
	}}
}

func checkWarehouse(ctx context.Context, s *scope, before *warehouseRecord, after warehouseRecord) error {
	err := cmp.Or(checkRequired("name", after.Name, model.MaxNameLength), s.checkCountry(after.Country), checkZone(after.TimeZone))
	if err != nil || before == nil || before.Country == after.Country {
		return err
	}
	if err := s.checkCountry(before.Country); err != nil {
		return err
	}
	// Its invoices and its shops' credit limits are amounts in the old currency.
	refuseIfInUse := func() error {
		return s.refuseIf(ctx, model.Conflict("catalog.warehouse_keeps_country", "Code", after.Code, "Country", before.Country), `
			SELECT FROM warehouses w WHERE key = $1 AND (
				EXISTS (SELECT FROM orders WHERE warehouse_id = w.id) OR
				EXISTS (SELECT FROM shops s WHERE warehouse_id = w.id AND (credit_limit > 0 OR `+hasAccount+`)))`,
			after.Key)
	}
	if err := refuseIfInUse(); err != nil || s.tx.Rehearsal {
		return err
	}
	// Its first order or payment may be in flight. Waiting for that holds up every order, so it is left until last.
	s.tx.LockNames(db.LockShop, []string{db.EveryShop})
	s.tx.Queue(`SELECT FROM shops WHERE warehouse_id = (SELECT id FROM warehouses WHERE key = $1) ORDER BY id FOR NO KEY UPDATE`, after.Key)
	return refuseIfInUse()
}

// checkZone takes only names of places: PostgreSQL reads "Local" not at all, and some abbreviations in its own way.
func checkZone(name string) error {
	if _, err := model.Zone(name); err != nil || !strings.HasPrefix(name, "America/") && !strings.HasPrefix(name, "Pacific/") ||
		strings.Contains(name, "//") || strings.Contains(name, ".") {
		return model.Invalid("catalog.unknown_zone", "Zone", quoted(name))
	}
	return nil
}
