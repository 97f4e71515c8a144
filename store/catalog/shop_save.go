package catalog

import (
	"cmp"
	"context"
	"strings"

	"surtido/store/internal/db"
	"surtido/store/model"
)

const (
	maxTermsDays  = 365
	maxVisitOrder = 100_000
)

// ShopChange adds a shop, or changes the one with its code.
type ShopChange struct {
	Code        string
	Version     int // the one that the editor saw; zero: any
	Name        Optional[string]
	Warehouse   Optional[string] // a code
	Vendor      Optional[string] // a login; empty: none
	TaxID       Optional[string]
	Phone       Optional[string]
	Address     Optional[string]
	CreditLimit Optional[*int64] // in minor units; nil: no limit
	TermsDays   Optional[int64]
	Blocked     Optional[bool]
	VisitDays   Optional[Weekdays]
	VisitOrder  Optional[int64]
	Latitude    Optional[*float64]
	Longitude   Optional[*float64]
}

// SaveShops carries out changes in one transaction, and gives an outcome for each.
func (c *Catalog) SaveShops(ctx context.Context, batch Batch, changes []ShopChange) ([]Outcome, error) {
	return save(ctx, c, saveShops, batch, changes)
}

type shopRecord struct {
	Key         string   `json:"key"`
	Code        string   `json:"code"`
	Name        string   `json:"name"`
	WarehouseID int64    `json:"warehouse_id"`
	VendorID    *int64   `json:"vendor_id"`
	TaxID       string   `json:"tax_id"`
	Phone       string   `json:"phone"`
	Address     string   `json:"address"`
	CreditLimit *int64   `json:"credit_limit"`
	TermsDays   int64    `json:"terms_days"`
	Blocked     bool     `json:"blocked"`
	VisitDays   Weekdays `json:"visit_days"`
	VisitOrder  int64    `json:"visit_order"`
	Latitude    *float64 `json:"latitude"`
	Longitude   *float64 `json:"longitude"`
}

func (r shopRecord) identity() string { return r.Key }

var saveShops = declare(table[shopRecord]{
	name: "shops", key: []string{"key"}, check: checkShop, lock: lockShops,
	columns: []string{
		"code", "name", "warehouse_id", "vendor_id", "tax_id", "phone", "address", "credit_limit", "terms_days", "blocked",
		"visit_days", "visit_order", "latitude", "longitude",
	},
}, draftShops)

// lockShops waits for the orders that were priced on the shops' old terms, and for whatever changes their credit.
func lockShops(tx *db.Tx, keys []string) {
	tx.LockNames(db.LockShop, keys)
	tx.Queue(`
		SELECT FROM shops WHERE id = ANY (ARRAY(SELECT (SELECT id FROM shops WHERE key = wanted) FROM unnest($1::text[]) wanted))
		ORDER BY id FOR NO KEY UPDATE`, keys)
}

func draftShops(ctx context.Context, s *scope, changes []ShopChange) ([]draft[shopRecord], error) {
	logins := db.Column(changes, func(c ShopChange) string { return c.Vendor.Value })
	users, err := s.idsByKey(ctx, `SELECT key, id FROM users WHERE key = ANY ($1)`, logins)
	if err != nil {
		return nil, err
	}
	vendors, err := s.idsByKey(ctx, `SELECT key, id FROM users WHERE key = ANY ($1) AND role = 'vendor'`, logins)
	if err != nil {
		return nil, err
	}
	limited := db.Index(s.tx, func(v Vendor) int64 { return v.ID }, `SELECT `+vendorColumns+` FROM users v WHERE role = 'vendor' AND country IS NOT NULL`)
	warehouses := map[string]int64{}
	for id, warehouse := range s.warehouses {
		warehouses[model.CodeKey(warehouse.Code)] = id
	}
	return db.Column(changes, func(c ShopChange) draft[shopRecord] {
		if err := checkCode("code", c.Code); err != nil {
			return refused[shopRecord](err)
		}
		blank := shopRecord{Key: model.CodeKey(c.Code), Code: strings.TrimSpace(c.Code)}
		return draft[shopRecord]{blank: blank, version: c.Version, edit: func(r *shopRecord) error {
			before := *r
			err := cmp.Or(c.move(r, warehouses, s), c.assign(r, users, vendors))
			c.copyTo(r)
			return cmp.Or(err, s.checkVendor(before, *r, limited[orZero(r.VendorID)]))
		}}
	}), s.tx.Flush(ctx)
}

// checkVendor refuses to pair a shop with a vendor of another country. One who has since moved may stay until replaced.
func (s *scope) checkVendor(before, after shopRecord, vendor Vendor) error {
	country := s.warehouses[after.WarehouseID].Country
	paired := orZero(before.VendorID) == vendor.ID && s.warehouses[before.WarehouseID].Country == country
	if paired || country == "" || vendor.Country == "" || vendor.Country == country {
		return nil
	}
	return model.Invalid("catalog.vendor_elsewhere", "Name", vendor.Name, "Country", vendor.Country)
}

func (c ShopChange) move(r *shopRecord, warehouses map[string]int64, s *scope) error {
	if !c.Warehouse.IsSet {
		return nil
	}
	id := warehouses[model.CodeKey(c.Warehouse.Value)]
	if id == 0 {
		return model.Invalid("catalog.unknown_warehouse", "Code", quoted(c.Warehouse.Value))
	}
	if r.CreditLimit != nil && !c.CreditLimit.IsSet && s.warehouses[id].Country != s.warehouses[r.WarehouseID].Country {
		return model.Conflict("catalog.limit_in_old_currency", "Code", r.Code)
	}
	r.WarehouseID = id
	return nil
}

func (c ShopChange) assign(r *shopRecord, users, vendors map[string]int64) error {
	switch login := model.CodeKey(c.Vendor.Value); {
	case !c.Vendor.IsSet:
	case login == "":
		r.VendorID = nil
	case vendors[login] != 0:
		r.VendorID = new(vendors[login])
	case r.VendorID == nil || *r.VendorID != users[login]: // one who has since changed jobs may stay until replaced
		return model.Invalid("catalog.unknown_vendor", "Login", quoted(c.Vendor.Value))
	}
	return nil
}

func (c ShopChange) copyTo(r *shopRecord) {
	c.Name.copyTo(&r.Name)
	c.TaxID.copyTo(&r.TaxID)
	c.Phone.copyTo(&r.Phone)
	c.Address.copyTo(&r.Address)
	c.CreditLimit.copyTo(&r.CreditLimit)
	c.TermsDays.copyTo(&r.TermsDays)
	c.Blocked.copyTo(&r.Blocked)
	c.VisitDays.copyTo(&r.VisitDays)
	c.VisitOrder.copyTo(&r.VisitOrder)
	c.Latitude.copyTo(&r.Latitude)
	c.Longitude.copyTo(&r.Longitude)
}

func checkShop(ctx context.Context, s *scope, before *shopRecord, after shopRecord) error {
	if after.WarehouseID == 0 {
		return model.Invalid("catalog.required", "Field", "warehouse")
	}
	country := s.warehouses[after.WarehouseID].Country
	if err := cmp.Or(s.checkCountry(country), after.checkFields(country)); err != nil || before == nil {
		return err
	}
	was := s.warehouses[before.WarehouseID].Country
	if err := s.checkCountry(was); err != nil || was == country {
		return err
	}
	// What it owes is in the old currency.
	return s.refuseIf(ctx, model.Conflict("catalog.shop_keeps_country", "Code", after.Code, "Country", was),
		`SELECT FROM shops s WHERE key = $1 AND `+hasAccount, after.Key)
}

func (r shopRecord) checkFields(country string) error {
	if (r.Latitude == nil) != (r.Longitude == nil) {
		return model.Invalid("catalog.half_a_position")
	}
	return cmp.Or(
		checkRequired("name", r.Name, model.MaxNameLength),
		model.CheckText(r.TaxID, model.MaxCodeLength),
		model.CheckText(r.Phone, model.MaxCodeLength),
		model.CheckText(r.Address, model.MaxNoteLength),
		checkAmount("credit_limit", orZero(r.CreditLimit), model.MaxAmount, country),
		checkRange("terms_days", r.TermsDays, 0, maxTermsDays),
		checkRange("visit_days", int(r.VisitDays), 0, int(EveryDay)),
		checkRange("visit_order", r.VisitOrder, 0, maxVisitOrder),
		checkRange("latitude", orZero(r.Latitude), -90, 90),
		checkRange("longitude", orZero(r.Longitude), -180, 180),
	)
}

func orZero[T any](value *T) (zero T) {
	if value == nil {
		return zero
	}
	return *value
}

// hasAccount is true for a shop s that has amounts to its name.
const hasAccount = `(EXISTS (SELECT FROM orders WHERE shop_id = s.id) OR EXISTS (SELECT FROM credit_entries WHERE shop_id = s.id))`
