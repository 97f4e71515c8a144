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
}

func (f ShopFilter) where() (where db.Where) {
	if f.Warehouse != "" {
		where.And("w.key = ?", model.CodeKey(f.Warehouse))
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
	return where
}
