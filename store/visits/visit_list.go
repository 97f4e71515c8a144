package visits

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

const pageSize = 50

// Visit is a recorded visit.
type Visit struct {
	ID                 int64
	At                 time.Time
	TimeZone           string
	ShopCode, ShopName string
	VendorName         string
	Reason             Reason
	Note               string
}

// Query chooses visits. Zero values choose all.
type Query struct {
	Code   string // a shop's code, or a vendor's login
	Reason Reason
	Before int64 // the next of the page before
}

// List gives a page of the visits to the actor's shops, the last recorded first. next is zero on the last page.
func (v *Visits) List(ctx context.Context, actor model.Actor, query Query) (list []Visit, next int64, err error) {
	if err := actor.Require(model.ReadReports); err != nil {
		return nil, 0, err
	}
	var where db.Where
	where.ShopsOf(actor)
	if key := model.CodeKey(query.Code); key != "" {
		where.And("v.shop_id = (SELECT id FROM shops WHERE key = ?) OR v.user_id = (SELECT id FROM users WHERE key = ?)", key, key)
	}
	if query.Reason != "" {
		where.And("v.reason = ?", model.Storable(string(query.Reason)))
	}
	if query.Before > 0 {
		where.And("v.id < ?", query.Before)
	}
	err = v.db.Snapshot(ctx, func(tx *db.Tx) error {
		// Named by id, a country with few shops is read through them, and not by walking every visit.
		if actor.Role.IsStaff() && actor.Country != "" {
			warehouses, err := db.Values[int64](ctx, tx, `SELECT id FROM warehouses WHERE country = $1`, actor.Country)
			if err != nil {
				return err
			}
			where.And("s.warehouse_id = ANY (?)", warehouses)
			tx.PlanForValues()
		}
		db.Collect(tx, &list, `
			SELECT v.id, v.at, w.time_zone, s.code, s.name, u.name, v.reason, v.note
			FROM standing_visits v JOIN shops s ON s.id = v.shop_id JOIN warehouses w ON w.id = s.warehouse_id JOIN users u ON u.id = v.user_id
			WHERE `+where.SQL()+` ORDER BY v.id DESC LIMIT `+where.Arg(pageSize+1), where.Args...)
		return nil
	})
	if len(list) > pageSize {
		list, next = list[:pageSize], list[pageSize-1].ID
	}
	return list, next, err
}
