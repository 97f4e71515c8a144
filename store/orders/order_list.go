package orders

import (
	"context"
	"strings"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

// Get returns a whole order. One that isn't the actor's to see is not found.
func (o *Orders) Get(ctx context.Context, actor model.Actor, id int64) (*model.Order, error) {
	if err := actor.Require(model.ReadOrders); err != nil {
		return nil, err
	}
	orders, err := orderlog.Get(ctx, o.db, id)
	return onlySeen(actor, orders, err)
}

func onlySeen(actor model.Actor, orders []*model.Order, err error) (*model.Order, error) {
	if err != nil {
		return nil, err
	}
	if len(orders) == 0 || !actor.Sees(orders[0]) {
		return nil, model.NotFound("order.not_found")
	}
	return orders[0], nil
}

// Query chooses orders. Zero values choose all.
type Query struct {
	Shop      string
	Warehouse string
	Status    model.Status
	Number    string // an order's number or id, its reference, or the number of one of its documents
	Before    int64  // the Next of the page before
	Limit     int
	Whole     bool // with lines, documents and events
	Outside   bool // Status is as outside programs know it
}

// Page is part of a list of orders, newest first.
type Page struct {
	Orders []*model.Order
	Next   int64 // zero on the last page
}

const defaultPage, maxPage = 25, 200

// List returns the orders that the actor may see. A vendor's are their own sales or, for one shop of theirs, all of its orders.
func (o *Orders) List(ctx context.Context, actor model.Actor, query Query) (page Page, err error) {
	if err := actor.Require(model.ReadOrders); err != nil {
		return Page{}, err
	}
	limit := defaultPage
	if query.Limit > 0 {
		limit = min(query.Limit, maxPage)
	}
	where := query.where(actor)
	sql := orderlog.Select + `WHERE ` + where.SQL() + ` ORDER BY o.id DESC LIMIT ` + where.Arg(limit+1)
	if err := db.Each(ctx, o.db, orderlog.Scan(&page.Orders), sql, where.Args...); err != nil {
		return Page{}, err
	}
	if len(page.Orders) > limit {
		page.Orders, page.Next = page.Orders[:limit], page.Orders[limit-1].ID
	}
	if !query.Whole {
		return page, nil
	}
	whole, err := orderlog.Get(ctx, o.db, orderlog.IDs(page.Orders)...)
	for i, order := range whole {
		page.Orders[len(whole)-1-i] = order
	}
	return page, err
}

func (q Query) where(actor model.Actor) (where db.Where) {
	q.Number = strings.TrimSpace(q.Number)
	switch {
	case actor.Role != model.RoleVendor:
		where.ShopsOf(actor)
	case q.Shop == "" && q.Number == "":
		where.And("o.vendor_id = ?", actor.ID)
	default:
		where.And("?::bigint IN (o.vendor_id, s.vendor_id)", actor.ID)
	}
	// Ids found first let the planner walk the index that is already in the page's order.
	if q.Shop != "" {
		where.And("o.shop_id = (SELECT id FROM shops WHERE key = ?)", model.CodeKey(q.Shop))
	}
	if q.Warehouse != "" {
		where.And("o.warehouse_id = (SELECT id FROM warehouses WHERE key = ?)", model.CodeKey(q.Warehouse))
	}
	if q.Number != "" {
		id, _ := model.ParseOrderID(q.Number)
		key := model.CodeKey(q.Number)
		where.And(`o.id = ANY (ARRAY(SELECT ?::bigint UNION ALL SELECT order_id FROM documents WHERE number = ?
			UNION ALL SELECT id FROM orders WHERE reference = ? AND reference <> ''))`, id, key, key)
	}
	if q.Before > 0 {
		where.And("o.id < ? AND t.order_id < ?", q.Before, q.Before)
	}
	switch q.Status {
	case "":
	case model.StatusPreparing:
		where.And("t.status = 'preparing' AND NOT " + orderlog.Escalated)
	case model.StatusInReview:
		where.And("t.status IN ('preparing', 'in_review') AND (t.status = 'in_review' OR " + orderlog.Escalated + ")")
	case model.StatusShipped, model.StatusDelivered:
		if !q.Outside {
			where.And("t.status = ?", q.Status)
			break
		}
		where.And("t.status IN (?, 'returned') AND (t.status <> 'returned' OR "+orderlog.Delivered+" = ?)", q.Status, q.Status == model.StatusDelivered)
	default:
		where.And("t.status = ?", model.Storable(string(q.Status)))
	}
	return where
}
