package catalog

import (
	"context"
	"strconv"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Shop is a customer.
type Shop struct {
	ID            int64
	Code          string
	Name          string
	WarehouseID   int64
	WarehouseCode string
	WarehouseName string
	Country       string
	TimeZone      string
	VendorID      int64 // zero: none
	VendorLogin   string
	VendorName    string
	TaxID         string
	Phone         string
	Address       string
	CreditLimit   *int64 // in minor units; nil: no limit
	TermsDays     int    // zero: cash
	Blocked       bool
	VisitDays     Weekdays
	VisitOrder    int // zero: none
	Latitude      *float64
	Longitude     *float64
	Version       int
}

// AsBuyer is as much of a buyer as campaigns ask about.
func (s Shop) AsBuyer() model.Buyer {
	return model.Buyer{ShopAccess: model.ShopAccess{ShopID: s.ID, Country: s.Country}, WarehouseID: s.WarehouseID, TimeZone: s.TimeZone}
}

// Currency is what the shop pays in.
func (s Shop) Currency() string { return currencyOf(s.Country) }

// ShopQuery chooses a page of shops.
type ShopQuery struct {
	Text  string // words of the name, code, address, phone or tax id
	Only  ShopFilter
	After string // a Page's Next
	Limit int
}

// Shops lists, by name, the shops that the actor serves.
func (c *Catalog) Shops(ctx context.Context, actor model.Actor, query ShopQuery) (Page[Shop], error) {
	where := query.Only.where()
	containsAll(&where, "s.search", searchWords(query.Text))
	if query.After != "" {
		where.And("(s.search, s.id) > (SELECT search, id FROM shops WHERE key = ?)", model.CodeKey(query.After))
	}
	size := pageSize(query.Limit)
	shops, err := c.shops(ctx, actor, where, size+1)
	return newPage(shops, size, func(s Shop) string { return s.Code }), err
}

// Shop finds a shop by its code. One that the actor doesn't serve is not found.
func (c *Catalog) Shop(ctx context.Context, actor model.Actor, code string) (Shop, error) {
	var where db.Where
	where.And("s.key = ?", model.CodeKey(code))
	return c.shop(ctx, actor, where, code)
}

// ShopByID is Shop for an id, such as a shopkeeper's ShopID.
func (c *Catalog) ShopByID(ctx context.Context, actor model.Actor, id int64) (Shop, error) {
	var where db.Where
	where.And("s.id = ?", id)
	return c.shop(ctx, actor, where, strconv.FormatInt(id, 10))
}

func (c *Catalog) shop(ctx context.Context, actor model.Actor, where db.Where, asked string) (Shop, error) {
	shops, err := c.shops(ctx, actor, where, 1)
	if err != nil {
		return Shop{}, err
	}
	if len(shops) == 0 {
		return Shop{}, model.NotFound("catalog.unknown_shop", "Code", quoted(asked))
	}
	return shops[0], nil
}

func (c *Catalog) shops(ctx context.Context, actor model.Actor, where db.Where, limit int) ([]Shop, error) {
	if err := actor.Require(model.ReadCatalog); err != nil {
		return nil, err
	}
	where.ShopsOf(actor)
	return db.All[Shop](ctx, c.db, `
		SELECT s.id, s.code, s.name, w.id, w.code, w.name, w.country, w.time_zone,
			coalesce(v.id, 0), coalesce(v.login, ''), coalesce(v.name, ''), s.tax_id, s.phone, s.address, s.credit_limit,
			s.terms_days, s.blocked, s.visit_days, s.visit_order, s.latitude, s.longitude, s.version
		FROM shops s JOIN warehouses w ON w.id = s.warehouse_id LEFT JOIN users v ON v.id = s.vendor_id
		WHERE `+where.SQL()+` ORDER BY s.search, s.id LIMIT `+strconv.Itoa(limit), where.Args...)
}

// quoted makes what a person typed fit to be repeated in a message.
func quoted(text string) string { return model.Clip(text, model.MaxCodeLength) }
