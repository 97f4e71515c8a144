package main

import (
	"math/rand/v2"
	"slices"
)

const (
	warehouses    = 30
	products      = 1000
	linesPerOrder = 3
	openingStock  = 1_000_000
)

type line struct {
	Product int `json:"product"`
	Units   int `json:"units"`
}

type order struct {
	ID        int64 `json:"id"`
	Warehouse int   `json:"warehouse"`
	// Lines are sorted by product, so that the peers lock stock rows in one order.
	Lines []line `json:"lines"`
}

// newOrder is seeded by the id, so every engine gets the same orders.
func newOrder(id int64) order {
	random := rand.New(rand.NewPCG(uint64(id), 0))
	o := order{ID: id, Warehouse: 1 + random.IntN(warehouses)}
	for len(o.Lines) < linesPerOrder {
		product := 1 + random.IntN(products)
		if !slices.ContainsFunc(o.Lines, func(l line) bool { return l.Product == product }) {
			o.Lines = append(o.Lines, line{Product: product, Units: 1 + random.IntN(5)})
		}
	}
	slices.SortFunc(o.Lines, func(a, b line) int { return a.Product - b.Product })
	return o
}

// hotOrder is newOrder in the first warehouse, with the first product on its first line.
func hotOrder(id int64) order {
	o := newOrder(id)
	o.Warehouse, o.Lines[0].Product = 1, 1
	return o
}
