package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/model"
	"surtido/store/stock"
)

var stockTags = []string{"Stock"}

var getStock = huma.Operation{
	OperationID: "getStock", Method: http.MethodGet, Path: "/stock/{warehouse}/{sku}", Tags: stockTags, Errors: []int{http.StatusNotFound},
	Summary:     "Read a product's stock",
	Description: "Gives the exact stock at this moment, in units. Vendors and shopkeepers see only the warehouses of their shops.",
}

// StockPath names a product in a warehouse.
type StockPath struct {
	Warehouse string `path:"warehouse" doc:"The warehouse's code."`
	SKU       string `path:"sku" doc:"The product's code. Escape a slash in it as %2F."`
}

type stockLevel struct {
	OnHand    int64 `json:"on_hand"`
	Reserved  int64 `json:"reserved" doc:"Held for orders whose stock hasn't been deducted yet."`
	Available int64 `json:"available" doc:"What can be ordered: on hand less reserved."`
}

func answerLevel(level stock.Level, err error) (*answer[stockLevel], error) {
	return &answer[stockLevel]{stockLevel{level.OnHand, level.Reserved, level.Available()}}, err
}

func (c *calls) getStock(ctx context.Context, actor model.Actor, in *StockPath) (*answer[stockLevel], error) {
	return answerLevel(c.store.Stock.Level(ctx, actor, stock.Place(*in)))
}
