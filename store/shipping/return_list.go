package shipping

import (
	"context"
	"time"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// ReturnRow is a return in a list.
type ReturnRow struct {
	ID                    int64
	At                    time.Time
	OrderID               int64
	Waybill               string
	ShopCode, ShopName    string
	CreditNote            string
	Total                 int64
	Currency              string
	Restocked, WrittenOff int64
	Reason                string // of its first line
	ActorName             string
}

// Returns lists a warehouse's returns, newest first. next is the before of the page that follows, or zero.
func (s *Shipping) Returns(ctx context.Context, actor model.Actor, warehouseID, before int64, limit int) (rows []ReturnRow, next int64, err error) {
	if err := actor.Require(model.ReadWarehouse); err != nil {
		return nil, 0, err
	}
	var where db.Where
	where.ShopsOf(actor)
	where.And("r.warehouse_id = ?", warehouseID)
	if limit = pageSize(limit); before > 0 {
		where.And("r.id < ?", before)
	}
	page := `SELECT r.* FROM returns r JOIN warehouses w ON w.id = r.warehouse_id WHERE ` + where.SQL() + ` ORDER BY r.id DESC LIMIT ` + where.Arg(limit+1)
	rows, err = db.All[ReturnRow](ctx, s.db, `
		SELECT r.id, r.at, o.id, (SELECT number FROM documents WHERE order_id = o.id AND kind = 'dispatch_order'), s.code, s.name,
			r.credit_note, (SELECT net + tax FROM documents WHERE number = r.credit_note), o.currency, l.restocked, l.written_off, l.reason,
			coalesce((SELECT name FROM users WHERE id = r.actor_id), '')
		FROM (`+page+`) r JOIN orders o ON o.id = r.order_id JOIN shops s ON s.id = o.shop_id,
		LATERAL (
			SELECT coalesce(sum(units) FILTER (WHERE NOT written_off), 0)::bigint AS restocked,
				coalesce(sum(units) FILTER (WHERE written_off), 0)::bigint AS written_off, min(reason) FILTER (WHERE position = 1) AS reason
			FROM return_lines WHERE return_id = r.id) l
		ORDER BY r.id DESC`, where.Args...)
	if len(rows) > limit {
		rows, next = rows[:limit], rows[limit-1].ID
	}
	return rows, next, err
}
