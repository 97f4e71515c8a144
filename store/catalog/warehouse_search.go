package catalog

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Query chooses a page of a list that is searched by name and code.
type Query struct {
	Text  string
	After string // a Page's Next
	Limit int
}

// LongestPage is the highest Limit that counts.
const LongestPage = maxPageSize

// ServingWarehouse is a warehouse with the number of its shops.
type ServingWarehouse struct {
	Warehouse
	Shops int
}

// SearchWarehouses lists, by country and name, the warehouses of the countries that the actor works in.
func (c *Catalog) SearchWarehouses(ctx context.Context, actor model.Actor, query Query) (Page[ServingWarehouse], error) {
	if err := actor.Require(model.BrowseCatalog); err != nil {
		return Page[ServingWarehouse]{}, err
	}
	const order = `country, search_form(name), id`
	var where db.Where
	where.ShopsOf(actor)
	containsAll(&where, `search_form(name || ' ' || code)`, searchWords(query.Text))
	if query.After != "" {
		where.And(`(`+order+`) > (SELECT `+order+` FROM warehouses WHERE key = ?)`, model.CodeKey(query.After))
	}
	size := pageSize(query.Limit)
	sql := `SELECT w.*, (SELECT count(*) FROM shops WHERE warehouse_id = w.id)
		FROM (` + selectWarehouses + ` WHERE ` + where.SQL() + ` ORDER BY ` + order + ` LIMIT ` + where.Arg(size+1) + `) w ORDER BY ` + order
	warehouses, err := db.All[ServingWarehouse](ctx, c.db, sql, where.Args...)
	return newPage(warehouses, size, func(w ServingWarehouse) string { return w.Code }), err
}
