package orders

import (
	"context"
	"maps"
	"slices"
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
	err = o.db.Snapshot(ctx, func(tx *db.Tx) error {
		where := query.where(actor)
		if err := query.narrow(ctx, tx, actor, &where); err != nil {
			return err
		}
		tx.PlanForValues()
		sql := orderlog.Select + `WHERE ` + where.SQL() + ` ORDER BY o.id DESC LIMIT ` + where.Arg(limit+1)
		if err := db.Each(ctx, tx, orderlog.Scan(&page.Orders), sql, where.Args...); err != nil {
			return err
		}
		if len(page.Orders) > limit {
			page.Orders, page.Next = page.Orders[:limit], page.Orders[limit-1].ID
		}
		if query.Whole {
			page.Orders, err = orderlog.Read(ctx, tx, orderlog.Whole, orderlog.IDs(page.Orders)...)
			slices.Reverse(page.Orders)
		}
		return err
	})
	return page, err
}

// narrow names the shop and the warehouses by id. Only then can the planner tell one with a year of orders from one
// with none, and walk the right index.
func (q Query) narrow(ctx context.Context, tx *db.Tx, actor model.Actor, where *db.Where) error {
	ids := map[string]*[]int64{}
	find := func(column, sql, value string) {
		ids[column] = new([]int64)
		db.CollectValues(tx, ids[column], sql, value)
	}
	if q.Shop != "" {
		find("o.shop_id", `SELECT id FROM shops WHERE key = $1`, model.CodeKey(q.Shop))
	}
	if q.Warehouse != "" {
		find("o.warehouse_id", `SELECT id FROM warehouses WHERE key = $1`, model.CodeKey(q.Warehouse))
	} else if actor.Role.IsStaff() && actor.Country != "" {
		find("o.warehouse_id", `SELECT id FROM warehouses WHERE country = $1`, actor.Country)
	}
	if err := tx.Await(ctx); err != nil {
		return err
	}
	for _, column := range slices.Sorted(maps.Keys(ids)) {
		if found := *ids[column]; len(found) == 1 { // An index is in the page's order only for a single value.
			where.And(column+" = ?", found[0])
		} else {
			where.And(column+" = ANY (?)", found)
		}
	}
	return nil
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
