package campaigns

import (
	"context"
	"fmt"
	"time"

	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

// PrizeQuery chooses a page of prizes. Each field that is empty keeps them all.
type PrizeQuery struct {
	CampaignID int64
	State      model.PrizeState
	Text       string // an order's number, or the code of a shop or a warehouse
	After      string // the previous page's next
}

// Win is a prize with the order that won it.
type Win struct {
	OrderID int64
	model.Prize
	ShopCode, ShopName string
	WarehouseCode      string
	Country, TimeZone  string
	At                 time.Time
	OrderStatus        model.Status
}

const cursorFormat = "%d-%d"

// Prizes lists the prizes won in the actor's countries, newest first. next is empty on the last page.
func (c *Campaigns) Prizes(ctx context.Context, actor model.Actor, query PrizeQuery) (page []Win, next string, err error) {
	if err := actor.Require(model.ReadWarehouse); err != nil {
		return nil, "", err
	}
	var where db.Where
	where.ShopsOf(actor)
	if query.CampaignID != 0 {
		where.And("zs.campaign_id = ?", query.CampaignID)
	}
	if query.State != "" {
		where.And("zs.state = ?", model.Storable(string(query.State)))
	}
	if key := model.CodeKey(query.Text); key != "" {
		id, _ := model.ParseOrderID(key)
		where.And("o.id = ? OR o.shop_id = (SELECT id FROM shops WHERE key = ?) OR o.warehouse_id = (SELECT id FROM warehouses WHERE key = ?)", id, key, key)
	}
	if query.After != "" {
		var last PrizeKey
		if _, err := fmt.Sscanf(query.After, cursorFormat, &last.OrderID, &last.CampaignID); err != nil {
			return nil, "", model.NotFound("error.not_found")
		}
		where.And("(zs.order_id, zs.campaign_id) < (?, ?)", last.OrderID, last.CampaignID)
	}
	sql := `SELECT o.id, ` + orderlog.PrizeColumns + `, s.code, s.name, w.code, w.country, w.time_zone, o.placed_at, t.status` + orderlog.From + `
		JOIN prize_states zs ON zs.order_id = o.id JOIN prizes z ON (z.order_id, z.campaign_id) = (zs.order_id, zs.campaign_id)
		WHERE ` + where.SQL() + ` ORDER BY zs.order_id DESC, zs.campaign_id DESC LIMIT ` + where.Arg(pageSize+1)
	if page, err = db.All[Win](ctx, c.db, sql, where.Args...); len(page) > pageSize {
		page = page[:pageSize]
		next = fmt.Sprintf(cursorFormat, page[pageSize-1].OrderID, page[pageSize-1].CampaignID)
	}
	return page, next, err
}
