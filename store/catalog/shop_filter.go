package catalog

import (
	"surtido/store/internal/db"
	"surtido/store/model"
)

// ShopFilter narrows a list of shops. Zero values keep all.
type ShopFilter struct {
	Warehouse  string // a code
	VendorID   int64
	Blocked    bool
	Unassigned bool
	Debt       DebtFilter
}

// DebtFilter keeps shops by what they owe.
type DebtFilter string

// The filters.
const (
	Owing   DebtFilter = "owing"
	Overdue DebtFilter = "overdue"
)

func (f ShopFilter) where() (where db.Where) {
	if f.Warehouse != "" {
		where.And("s.warehouse_id = (SELECT id FROM warehouses WHERE key = ?)", model.CodeKey(f.Warehouse))
	}
	if f.VendorID != 0 {
		where.And("s.vendor_id = ?::bigint", f.VendorID)
	}
	if f.Blocked {
		where.And("s.blocked")
	}
	if f.Unassigned {
		where.And("s.vendor_id IS NULL")
	}
	switch f.Debt {
	case Owing:
		where.And("(SELECT true FROM open_debts WHERE shop_id = s.id LIMIT 1)")
	case Overdue:
		// Few shops are, so those that may be are hashed, and the view is asked only about them.
		where.And("(s.id IN (SELECT shop_id FROM debts WHERE owed > 0 AND due <= current_date)) IS TRUE")
		where.And("(SELECT true FROM open_debts WHERE shop_id = s.id AND due < (now() AT TIME ZONE w.time_zone)::date LIMIT 1)")
	}
	return where
}
