package stock

import (
	"context"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/model"
)

// Holding is what one warehouse has of a product.
type Holding struct {
	ProductID    int64
	SKU          string
	Name         string
	Barcode      string
	Category     string
	UnitsPerCase int64
	Level
	Unshipped      int64 // deducted, and still in the building
	Stocked        bool  // the warehouse has had it, or wants it
	Minimum        int64
	MinimumVersion int64
	Mark           int64 // its last movement
}

// OnShelf is what a count should find.
func (h Holding) OnShelf() int64 { return h.OnHand + h.Unshipped }

// Low reports whether a product that the warehouse stocks is down to its minimum.
func (h Holding) Low() bool { return h.Stocked && h.Available() <= h.Minimum }

// HoldingQuery chooses a page of one warehouse's products.
type HoldingQuery struct {
	catalog.ProductQuery
	WarehouseID int64
	ProductID   int64 // zero: any
	OnlyLow     bool
}

// Holdings searches the catalogue, and gives each product's stock.
func (s *Stock) Holdings(ctx context.Context, actor model.Actor, query HoldingQuery) (page catalog.Page[Holding], err error) {
	if err := s.checkWarehouse(ctx, actor, query.WarehouseID); err != nil {
		return page, err
	}
	where := db.Where{Args: []any{query.WarehouseID}}
	if query.OnlyLow {
		// Few are, so they are found first.
		where.And(`p.id = ANY (ARRAY(
			SELECT product_id FROM (SELECT * FROM stock WHERE warehouse_id = $1) l FULL JOIN (SELECT * FROM stock_minimums WHERE warehouse_id = $1) m
				USING (product_id) WHERE coalesce(on_hand - reserved, 0) <= coalesce(minimum, 0)))`)
	}
	if query.ProductID != 0 {
		where.And("p.id = ?", query.ProductID)
	}
	return catalog.FindProducts(query.ProductQuery, where, func(h Holding) string { return h.SKU }, func(clauses string, args []any) ([]Holding, error) {
		return db.All[Holding](ctx, s.db, `
			SELECT p.id, p.sku, p.name, p.barcode, p.category, p.units_per_case, coalesce(l.on_hand, 0), coalesce(l.reserved, 0), coalesce(l.unshipped, 0),
				num_nonnulls(l.product_id, m.product_id) > 0, coalesce(m.minimum, 0), coalesce(m.version, 0),
				coalesce((SELECT max(id) FROM stock_movements WHERE warehouse_id = $1 AND product_id = p.id), 0)
			FROM products p LEFT JOIN stock l ON l.warehouse_id = $1 AND l.product_id = p.id
			LEFT JOIN stock_minimums m ON m.warehouse_id = $1 AND m.product_id = p.id `+clauses, args...)
	})
}

// Holding returns one item's.
func (s *Stock) Holding(ctx context.Context, actor model.Actor, item Item) (Holding, error) {
	page, err := s.Holdings(ctx, actor, HoldingQuery{WarehouseID: item.WarehouseID, ProductID: item.ProductID})
	if err != nil {
		return Holding{}, err
	}
	if len(page.Items) == 0 || page.Items[0].ProductID != item.ProductID {
		return Holding{}, model.NotFound("error.not_found")
	}
	return page.Items[0], nil
}
