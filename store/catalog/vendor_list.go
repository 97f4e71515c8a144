package catalog

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Vendor is someone who looks after shops, or may.
type Vendor struct {
	ID      int64
	Login   string
	Name    string
	Country string // empty: every country
	Active  bool   // still a vendor, and able to sign in
}

// Portfolio is a vendor's shops, in the countries that the reader works in.
type Portfolio struct {
	Vendor
	Shops   int
	Version string // changes when a shop joins or leaves
}

const (
	isActiveVendor = `(v.role = 'vendor' AND NOT v.disabled AND v.blocked_at IS NULL)`
	vendorColumns  = `v.id, v.login, v.name, coalesce(v.country, ''), ` + isActiveVendor
	vendorOrder    = `v.search, v.id`
	// In both, $1 is CountriesOf the reader.
	worksHere   = `coalesce(v.country = ANY ($1), true)`
	ofPortfolio = `FROM shops s JOIN warehouses w ON w.id = s.warehouse_id WHERE s.vendor_id = v.id AND w.country = ANY ($1)`
)

// Vendors lists, by name, those whom the actor can give a shop.
func (c *Catalog) Vendors(ctx context.Context, actor model.Actor) ([]Vendor, error) {
	if err := actor.Require(model.BrowseCatalog); err != nil {
		return nil, err
	}
	return db.All[Vendor](ctx, c.db, `SELECT `+vendorColumns+` FROM users v WHERE `+isActiveVendor+` AND `+worksHere+` ORDER BY `+vendorOrder, CountriesOf(actor))
}

// Portfolios lists, by name, the active vendors and whoever else still has shops.
func (c *Catalog) Portfolios(ctx context.Context, actor model.Actor, query Query) (Page[Portfolio], error) {
	where := db.Where{Args: []any{CountriesOf(actor)}}
	// Most users are shopkeepers, who needn't be asked for their shops one by one.
	where.And(`v.id = ANY (ARRAY(SELECT id FROM users WHERE role = 'vendor' UNION (SELECT DISTINCT vendor_id FROM shops)))`)
	containsAll(&where, "v.search", searchWords(query.Text))
	if query.After != "" {
		where.And(`(`+vendorOrder+`) > (SELECT `+vendorOrder+` FROM users v WHERE key = ?)`, model.CodeKey(query.After))
	}
	size := pageSize(query.Limit)
	all, err := portfolios(ctx, c.db, actor, where, size+1)
	return newPage(all, size, func(p Portfolio) string { return p.Login }), err
}

// Portfolio finds one of Portfolios.
func (c *Catalog) Portfolio(ctx context.Context, actor model.Actor, vendorID int64) (Portfolio, error) {
	return portfolioOf(ctx, c.db, actor, vendorID)
}

func portfolioOf(ctx context.Context, q db.Querier, actor model.Actor, vendorID int64) (Portfolio, error) {
	where := db.Where{Args: []any{CountriesOf(actor)}}
	where.And("v.id = ?::bigint", vendorID)
	all, err := portfolios(ctx, q, actor, where, 1)
	if err != nil {
		return Portfolio{}, err
	}
	if len(all) == 0 {
		return Portfolio{}, model.NotFound("error.not_found")
	}
	return all[0], nil
}

func portfolios(ctx context.Context, q db.Querier, actor model.Actor, where db.Where, limit int) ([]Portfolio, error) {
	if err := actor.Require(model.BrowseCatalog); err != nil {
		return nil, err
	}
	where.And(isActiveVendor + ` AND ` + worksHere + ` OR (SELECT true ` + ofPortfolio + ` LIMIT 1)`)
	sql := `SELECT ` + vendorColumns + `, held.*
		FROM (SELECT * FROM users v WHERE ` + where.SQL() + ` ORDER BY ` + vendorOrder + ` LIMIT ` + where.Arg(limit) + `) v,
		LATERAL (SELECT count(*), md5(coalesce(array_agg(s.id ORDER BY s.id), '{}')::text) ` + ofPortfolio + `) held ORDER BY ` + vendorOrder
	return db.All[Portfolio](ctx, q, sql, where.Args...)
}
