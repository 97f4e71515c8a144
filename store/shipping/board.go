package shipping

import (
	"context"
	"fmt"
	"strings"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

// View is one list of the dispatch board.
type View string

// The views.
const (
	Ready     View = "ready"
	OnTheRoad View = "shipped"
	Delivered View = "delivered"
	Failed    View = "failed" // the last call to logistics, offering or cancelling it, failed
)

// Views lists them all.
var Views = []View{Ready, OnTheRoad, Delivered, Failed}

// BoardQuery chooses a page of one warehouse's board.
type BoardQuery struct {
	WarehouseID int64
	View        View
	Text        string // a waybill, an order's number or a shop's code, in any view
	After       int64  // a Board's Next
	Limit       int
}

// Row is an order on the board.
type Row struct {
	OrderID      int64
	Waybill      string
	ShopCode     string
	ShopName     string
	Address      string
	Status       model.Status
	Since        time.Time
	Version      int
	Lines, Units int64
	PartReturned bool
	Delivered    bool
	Failure      string // of the last call to logistics, while it is still owed
}

// Board is a page of a view.
type Board struct {
	Rows   []Row
	Next   int64 // zero on the last page
	Failed int   // hand-overs in the whole warehouse
}

const boardPage = 50

const (
	failing     = `work IN ('order.ready', 'order.ready.late', 'order.cancelled') AND failing_since IS NOT NULL`
	failedCalls = `SELECT subject_id FROM outbox WHERE ` + failing
)

// Board lists orders. Work still to do comes oldest first; deliveries and searches, newest first.
func (s *Shipping) Board(ctx context.Context, actor model.Actor, query BoardQuery) (board Board, err error) {
	if err := actor.Require(model.ReadWarehouse); err != nil {
		return Board{}, err
	}
	limit := pageSize(query.Limit)
	where, order := query.where(actor)
	failed := inWarehouse(actor, query.WarehouseID)
	err = s.db.Snapshot(ctx, func(tx *db.Tx) error {
		// The best index depends on the status and the warehouse, so each page is planned for its own.
		// A merge would walk through the warehouse's whole history to reach its open orders.
		tx.Queue(`SELECT set_config('enable_seqscan', 'off', true), set_config('enable_mergejoin', 'off', true)`)
		tx.PlanForValues()
		db.Collect(tx, &board.Rows, fmt.Sprintf(`
			SELECT p.id, coalesce((SELECT number FROM documents WHERE order_id = p.id AND kind = 'dispatch_order'), ''), s.code, s.name, s.address,
				p.status, e.since, e.version, l.lines, l.units, e.part_returned, p.delivered,
				coalesce((SELECT max(last_error) FROM outbox WHERE subject_id = p.id AND `+failing+`), '')
			FROM (
				SELECT o.id, o.shop_id, t.status, `+orderlog.Delivered+` AS delivered
				FROM orders o JOIN order_states t ON t.order_id = o.id JOIN warehouses w ON w.id = o.warehouse_id
				WHERE %s ORDER BY o.id %s LIMIT %d) p
			JOIN shops s ON s.id = p.shop_id,
			LATERAL (SELECT count(*) AS lines, sum(units)::bigint AS units FROM order_lines WHERE order_id = p.id) l,
			LATERAL (
				SELECT coalesce(max(at) FILTER (WHERE kind = p.status), max(at)) AS since,
					count(*) FILTER (WHERE kind IN ('shipped', 'shipping_undone', 'delivered', 'delivery_undone', 'part_returned', 'returned')) AS version,
					bool_or(kind = 'part_returned') AS part_returned
				FROM order_events WHERE order_id = p.id) e
			ORDER BY p.id %[2]s`, where.SQL(), order, limit+1), where.Args...)
		board.Failed, _, err = db.Value[int](ctx, tx, `
			SELECT count(*) FROM orders o JOIN warehouses w ON w.id = o.warehouse_id
			WHERE o.id = ANY (ARRAY(`+failedCalls+`)) AND `+failed.SQL(), failed.Args...)
		return err
	})
	if len(board.Rows) > limit {
		board.Rows, board.Next = board.Rows[:limit], board.Rows[limit-1].OrderID
	}
	return board, err
}

func pageSize(asked int) int {
	if asked <= 0 {
		return boardPage
	}
	return min(asked, MaxOrders)
}

// inWarehouse keeps the orders o of one warehouse w, if it is in the actor's country.
func inWarehouse(actor model.Actor, warehouseID int64) (where db.Where) {
	where.ShopsOf(actor)
	where.And("o.warehouse_id = ?", warehouseID)
	return where
}

func (q BoardQuery) where(actor model.Actor) (where db.Where, order string) {
	where, order = inWarehouse(actor, q.WarehouseID), "ASC"
	switch text := strings.TrimSpace(q.Text); {
	case text != "":
		id, _ := model.ParseOrderID(text)
		key := model.CodeKey(text)
		where.And(`o.id = ANY (ARRAY(SELECT ?::bigint UNION ALL SELECT order_id FROM documents WHERE number = ?
			UNION ALL SELECT id FROM orders WHERE shop_id = (SELECT id FROM shops WHERE key = ?)))`, id, key, key)
		order = "DESC"
	case q.View == Failed:
		where.And(`o.id = ANY (ARRAY(` + failedCalls + `))`)
	default:
		if where.And("t.status = ?", model.Storable(string(q.View))); q.View == Delivered {
			order = "DESC"
		}
	}
	if q.After > 0 && order == "ASC" {
		where.And("o.id > ? AND t.order_id > ?", q.After, q.After)
	} else if q.After > 0 {
		where.And("o.id < ? AND t.order_id < ?", q.After, q.After)
	}
	return where, order
}
