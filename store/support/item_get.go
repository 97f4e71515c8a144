package support

import (
	"context"
	"time"

	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

const maxHistory = 500

// Case is all that a person needs to act on an order's latest item.
type Case struct {
	Row
	Order    *model.Order
	Contacts []Contact
	Alike    int64   // the other open items of its outage
	History  []Entry // of all the order's items, newest first
}

// Contact is someone to phone about an order.
type Contact struct {
	Role  string // "vendor" or "shop"
	Name  string
	Phone string
}

// Entry is an event of the inbox. Its Kind is an Action, "opened", "closed" or "undone".
type Entry struct {
	At         time.Time
	Kind       string
	Actor      string // empty: the system
	Note       string
	Assignee   string // these four, where the event set them
	Department string
	Cause      model.Cause
	Outcome    inbox.Outcome
}

// Get returns an order's latest item, open or closed.
func (s *Support) Get(ctx context.Context, actor model.Actor, orderID int64) (c Case, err error) {
	err = s.read(ctx, actor, func(tx *db.Tx, settings Settings) error {
		reader := reader{actor, settings, time.Now()}
		where := reader.visible()
		where.And("i.order_id = ?", orderID)
		rows, err := reader.rows(ctx, tx, where, `i.id DESC`, 1)
		if err != nil {
			return err
		}
		if len(rows) == 0 {
			return model.NotFound("inbox.not_found")
		}
		c.Row = rows[0]

		var alike []int64
		where = reader.where(Query{OutageID: c.OutageID})
		where.And("i.id <> ?", c.ID)
		db.CollectValues(tx, &alike, `SELECT count(*) FROM inbox_items i WHERE `+where.SQL(), where.Args...)
		db.Collect(tx, &c.Contacts, `
			SELECT contact.* FROM orders o JOIN shops s ON s.id = o.shop_id LEFT JOIN users v ON v.id = coalesce(s.vendor_id, o.vendor_id),
				LATERAL (VALUES ('vendor', v.name, v.phone), ('shop', s.name, s.phone)) contact (role, name, phone)
			WHERE o.id = $1 AND contact.name IS NOT NULL ORDER BY role DESC`, orderID)
		db.Collect(tx, &c.History, `
			SELECT e.at, e.kind, coalesce((SELECT name FROM users WHERE id = e.actor_id), ''), e.note,
				coalesce((SELECT name FROM users WHERE id = (changes ->> 'assignee_id')::bigint), ''),
				coalesce((SELECT name FROM departments WHERE id = (changes ->> 'department_id')::bigint), ''),
				coalesce(changes ->> 'cause', ''), coalesce(changes ->> 'outcome', '')
			FROM inbox_items i JOIN inbox_events e ON e.item_id = i.id WHERE i.order_id = $1 ORDER BY e.id DESC LIMIT $2`, orderID, maxHistory)
		orders, err := orderlog.Read(ctx, tx, orderlog.Whole, orderID)
		if err == nil {
			c.Order, c.Alike = orders[0], alike[0]
		}
		return err
	})
	return c, err
}
