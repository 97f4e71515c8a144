package orders

import (
	"context"
	"encoding/base64"
	"encoding/binary"

	"github.com/jackc/pgx/v5"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

// Limits on a page of the feed.
const defaultFeedPage, maxFeedPage = 100, 1000

// FromNow is the cursor that leaves out the past.
const FromNow = "now"

// Feed is the next events of the orders that the actor serves.
type Feed struct {
	Events []model.Event
	Next   string // the cursor to ask with next, even if there were no events
	More   bool   // asking again at once may give more
}

// position is an event's place in the feed.
type position struct{ Transaction, ID uint64 }

// Feed returns the events after a cursor, or from the first if it is empty. It never skips or repeats one.
// Ids become visible out of order, so it goes by transaction, and stops short of the oldest that is still running.
func (o *Orders) Feed(ctx context.Context, actor model.Actor, cursor string, limit int) (feed Feed, err error) {
	if err := actor.Require(model.ReadOrders); err != nil {
		return feed, err
	}
	at, err := o.positionOf(ctx, cursor)
	if err != nil {
		return feed, err
	}
	if limit <= 0 {
		limit = defaultFeedPage
	}
	limit = min(limit, maxFeedPage)
	read := 0
	// Other shops' events are read and dropped, so that a page costs the same for everyone.
	err = db.Each(ctx, o.db, func(row pgx.CollectableRow) error {
		var shop model.ShopAccess
		event, err := orderlog.ScanEvent(row, &at.Transaction, &shop.ShopID, &shop.VendorID, &shop.Country)
		if !actor.Role.IsStaff() { // As on the pages, only staff read a stage's troubles.
			event.ActorName, event.Detail = "", model.EventDetail{}
		}
		if read, at.ID = read+1, uint64(event.ID); actor.Serves(shop) {
			feed.Events = append(feed.Events, event)
		}
		return err
	}, orderlog.SelectEvents+`, e.xid, s.id, coalesce(s.vendor_id, 0), w.country
		FROM (
			SELECT * FROM order_events WHERE (xid, id) > ($1, $2) AND xid < feed_horizon() ORDER BY xid, id LIMIT $3) e
		JOIN orders o ON o.id = e.order_id JOIN shops s ON s.id = o.shop_id JOIN warehouses w ON w.id = o.warehouse_id ORDER BY e.xid, e.id`,
		at.Transaction, int64(at.ID), limit)
	feed.More = read == limit
	feed.Next = base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, at.Transaction), at.ID))
	return feed, err
}

func (o *Orders) positionOf(ctx context.Context, cursor string) (at position, err error) {
	switch cursor {
	case "":
		return at, nil
	case FromNow:
		at.Transaction, _, err = db.Value[uint64](ctx, o.db, `SELECT feed_horizon()`)
		return at, err
	}
	bytes, err := base64.RawURLEncoding.DecodeString(cursor)
	if err != nil || len(bytes) != 16 {
		return at, model.Invalid("feed.bad_cursor")
	}
	return position{binary.BigEndian.Uint64(bytes), binary.BigEndian.Uint64(bytes[8:])}, nil
}
