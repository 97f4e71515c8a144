package reports

import (
	"context"
	"time"

	"surtido/store/credit"
	"surtido/store/internal/db"
	"surtido/store/model"
)

// Ageing is debt in minor units, by the bands of credit.Ages.
type Ageing [len(credit.Ages)]int64

// Total is the whole debt.
func (a Ageing) Total() (total int64) {
	for _, amount := range a {
		total += amount
	}
	return total
}

// CountryDebt is what the shops of one country owe, in its currency.
type CountryDebt struct {
	Code, Currency string
	Ageing         Ageing
	Warehouses     []WarehouseDebt
}

// WarehouseDebt is what the shops of one warehouse owe.
type WarehouseDebt struct {
	Warehouse
	Ageing Ageing
}

// Debt reads what is owed now, aged by each warehouse's own day. Of the query it heeds the country, the warehouse
// and the vendor, whose debt is that of the shops they have today. Its time grows with the debts that are open.
func (r *Reports) Debt(ctx context.Context, actor model.Actor, query Query) (countries []CountryDebt, err error) {
	if err := actor.Require(model.ReadReports); err != nil {
		return nil, err
	}
	warehouses, err := warehousesOf(ctx, r.db, actor)
	if err != nil {
		return nil, err
	}
	if warehouses, err = narrow(warehouses, query.Country, query.Warehouse); err != nil {
		return nil, err
	}
	vendorID, _, err := vendorOf(ctx, r.db, actor, query.Vendor)
	if err != nil {
		return nil, err
	}
	dues, err := r.duesOf(ctx, warehouses, vendorID)
	if err != nil {
		return nil, err
	}
	for _, w := range warehouses {
		today, err := w.dayOf(time.Now())
		if err != nil {
			return nil, err
		}
		if len(countries) == 0 || countries[len(countries)-1].Code != w.Country {
			countries = append(countries, CountryDebt{Code: w.Country, Currency: w.Money(0).Currency})
		}
		country, own := &countries[len(countries)-1], WarehouseDebt{Warehouse: w}
		for _, due := range dues[w.ID] {
			age := credit.AgeOf(due.Day, today)
			own.Ageing[age] += due.Amount
			country.Ageing[age] += due.Amount
		}
		country.Warehouses = append(country.Warehouses, own)
	}
	return countries, nil
}

type due struct {
	WarehouseID int64
	Day         time.Time
	Amount      int64
}

func (r *Reports) duesOf(ctx context.Context, warehouses []Warehouse, vendorID int64) (map[int64][]due, error) {
	var where db.Where
	where.And("s.warehouse_id = ANY (?)", db.Column(warehouses, func(w Warehouse) int64 { return w.ID }))
	debts := `JOIN open_debts d ON d.shop_id = s.id`
	if vendorID != 0 { // Few shops: each is reached by key.
		where.And("s.vendor_id = ?", vendorID)
		debts = `, LATERAL (SELECT * FROM open_debts WHERE shop_id = s.id OFFSET 0) d`
	}
	all, err := db.All[due](ctx, r.db, `SELECT s.warehouse_id, d.due, sum(d.amount)::bigint FROM shops s `+debts+` WHERE `+where.SQL()+` GROUP BY 1, 2`, where.Args...)
	dues := map[int64][]due{}
	for _, each := range all {
		dues[each.WarehouseID] = append(dues[each.WarehouseID], each)
	}
	return dues, err
}
