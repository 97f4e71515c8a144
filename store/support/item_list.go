package support

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/model"
)

// View is a part of the inbox.
type View string

// The views. All but ViewClosed hold open items, oldest first.
const (
	ViewOpen      View = ""
	ViewMine      View = "mine"
	ViewUnclaimed View = "unclaimed"
	ViewOverdue   View = "overdue"
	ViewApproval  View = "approval"
	ViewClosed    View = "closed"
)

var openViews = []View{ViewOpen, ViewMine, ViewUnclaimed, ViewOverdue, ViewApproval}

// Limits on a page of items.
const (
	DefaultPage = 50
	MaxPage     = 10_000
	maxOutages  = 6
)

// Query chooses items. Zero values choose all the open ones.
type Query struct {
	View         View
	DepartmentID int64
	Stage        model.Stage
	Cause        model.Cause
	Country      string
	OutageID     int64
	Text         string // an order's number or a shop's code
	After        int64  // the Next of the page before
	Limit        int
}

// Row is an item with the names that go with it.
type Row struct {
	inbox.Item
	Shop       string      `json:"shop"`
	ShopName   string      `json:"shop_name"`
	Warehouse  string      `json:"warehouse"`
	TimeZone   string      `json:"time_zone"`
	Total      model.Money `json:"total"`
	Department string      `json:"department"`
	Assignee   string      `json:"assignee"`
	Login      string      `json:"login"` // the assignee's
	Asker      string      `json:"asker"`
	Due        time.Time   `json:"-"` // zero once closed
	Overdue    bool        `json:"-"`
}

const selectRows = `
	SELECT to_jsonb(i) || jsonb_build_object(
		'shop', s.code, 'shop_name', s.name, 'warehouse', w.code, 'time_zone', w.time_zone,
		'total', jsonb_build_object('minor', o.net + o.tax, 'currency', o.currency),
		'department', d.name, 'assignee', u.name, 'login', u.login, 'asker', (SELECT name FROM users WHERE id = i.asked_by))
	FROM chosen i JOIN orders o ON o.id = i.order_id JOIN shops s ON s.id = o.shop_id JOIN warehouses w ON w.id = o.warehouse_id
		JOIN departments d ON d.id = i.department_id LEFT JOIN users u ON u.id = i.assignee_id`

// Outage is several open items with one likely cause.
type Outage struct {
	ID     int64
	Stage  model.Stage
	Cause  model.Cause
	Reason string // of one of them
	Count  int64
	Since  time.Time
}

// Page is part of the inbox, with a summary of all that the query's filters leave.
type Page struct {
	Rows    []Row
	Next    int64 // zero on the last page
	Counts  map[View]int64
	Newest  int64    // the last open item, for Selection.Through
	Outages []Outage // the largest
}

// List returns the items of the countries that the actor works in.
func (s *Support) List(ctx context.Context, actor model.Actor, query Query) (page Page, err error) {
	limit := DefaultPage
	if query.Limit > 0 {
		limit = min(query.Limit, MaxPage)
	}
	err = s.read(ctx, actor, func(tx *db.Tx, settings Settings) error {
		reader := reader{actor, settings, time.Now()}
		reader.summarize(tx, query, &page)
		where, order := reader.where(query), `i.id`
		switch {
		case query.View == ViewClosed && query.After > 0:
			where.And("i.id < ?", query.After)
			fallthrough
		case query.View == ViewClosed:
			order = `i.id DESC`
		default:
			where.And("i.id > ?", query.After)
		}
		page.Rows, err = reader.rows(ctx, tx, where, order, limit+1)
		return err
	})
	if len(page.Rows) > limit {
		page.Rows, page.Next = page.Rows[:limit], page.Rows[limit-1].ID
	}
	return page, err
}

// reader is one look at the inbox.
type reader struct {
	actor    model.Actor
	settings Settings
	now      time.Time
}

func (r reader) rows(ctx context.Context, tx *db.Tx, where *db.Where, order string, limit int) ([]Row, error) {
	sql := `WITH chosen AS (SELECT * FROM inbox_items i WHERE ` + where.SQL() + ` ORDER BY ` + order + ` LIMIT ` + where.Arg(limit) + `)` +
		selectRows + ` ORDER BY ` + order
	rows, err := db.Values[Row](ctx, tx, sql, where.Args...)
	for i, row := range rows {
		if row.IsOpen() {
			rows[i].Due = r.settings.due(row.Item)
			rows[i].Overdue = !rows[i].Due.After(r.now)
		}
	}
	return rows, err
}

func (r reader) summarize(tx *db.Tx, query Query, page *Page) {
	all := query
	all.View = ViewOpen
	where, counts := r.where(all), ""
	for _, view := range openViews {
		counts += `, '` + string(view) + `', count(*) FILTER (WHERE ` + r.inView(where, view) + `)`
	}
	tx.Each(func(row pgx.CollectableRow) error { return row.Scan(&page.Newest, &page.Counts) },
		`SELECT coalesce(max(id), 0), jsonb_build_object(`+counts[1:]+`) FROM inbox_items i WHERE `+where.SQL(), where.Args...)

	if query.View != ViewClosed {
		where = r.where(query)
		sql := `SELECT outage_id, stage, cause, max(reason), count(*), min(stalled_since) FROM inbox_items i WHERE ` + where.SQL() +
			` GROUP BY 1, 2, 3 HAVING count(*) > 1 ORDER BY 5 DESC, 1 LIMIT ` + where.Arg(maxOutages)
		db.Collect(tx, &page.Outages, sql, where.Args...)
	}
}

// visible keeps the items i that the actor may see.
func (r reader) visible() *db.Where {
	where := &db.Where{}
	if r.actor.Country != "" {
		where.And("i.country = ?", r.actor.Country)
	}
	return where
}

func (r reader) where(q Query) *db.Where {
	where := r.visible()
	where.And(r.inView(where, q.View))
	for _, filter := range [][2]string{{"stage", string(q.Stage)}, {"cause", string(q.Cause)}, {"country", model.CodeKey(q.Country)}} {
		if filter[1] != "" {
			where.And("i."+filter[0]+" = ?", model.Storable(filter[1]))
		}
	}
	if q.DepartmentID != 0 {
		where.And("i.department_id = ?", q.DepartmentID)
	}
	if q.OutageID != 0 {
		where.And("i.outage_id = ?", q.OutageID)
	}
	if key := model.CodeKey(q.Text); key != "" {
		id, _ := model.ParseOrderID(key)
		where.And(`i.order_id = ANY (ARRAY(
			SELECT ?::bigint UNION ALL SELECT id FROM orders WHERE shop_id = (SELECT id FROM shops WHERE key = ?)))`, id, key)
	}
	return where
}

func (r reader) inView(where *db.Where, view View) string {
	const open = "i.closed_at IS NULL"
	switch view {
	case ViewMine:
		return open + " AND i.assignee_id = " + where.Arg(r.actor.ID)
	case ViewUnclaimed:
		return open + " AND i.assignee_id IS NULL"
	case ViewOverdue:
		return open + " AND " + r.settings.overdue(where, r.now)
	case ViewApproval:
		return open + " AND i.asked_by IS NOT NULL"
	case ViewClosed:
		return "i.closed_at IS NOT NULL"
	default:
		return open
	}
}
