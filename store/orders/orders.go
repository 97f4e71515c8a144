// Package orders places, amends and cancels orders, and keeps the carts that become them.
package orders

import (
	"strconv"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Orders reads and changes orders and carts.
type Orders struct {
	db      *db.DB
	catalog *catalog.Catalog
}

// New makes an Orders.
func New(d *db.DB, c *catalog.Catalog) *Orders { return &Orders{db: d, catalog: c} }

// Operations lists the writes on orders.
func Operations() []gate.Declaration {
	return []gate.Declaration{place.Declaration, amend.Declaration, cancel.Declaration}
}

// written is what the journal keeps of a write on an order.
type written struct {
	OrderID  int64        `json:"order_id"`
	Shop     string       `json:"shop"`
	Status   model.Status `json:"status"`
	Total    string       `json:"total"`
	Lines    int          `json:"lines"`
	Replaces int64        `json:"replaces,omitempty"`

	order *model.Order // nil in a replay
}

func summarize(order *model.Order) written {
	return written{
		OrderID: order.ID, Shop: order.ShopCode, Status: order.Status(), Total: order.Money(order.Total()).String(),
		Lines: len(order.Lines), Replaces: order.ReplacesID, order: order,
	}
}

func subject(orderID int64) string { return "order:" + strconv.FormatInt(orderID, 10) }
