package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/model"
	"surtido/store/stock"
)

var adjustStock = huma.Operation{
	OperationID: "adjustStock", Method: http.MethodPost, Path: "/stock/{warehouse}/{sku}/adjustments", Tags: stockTags,
	DefaultStatus: http.StatusCreated, Errors: []int{http.StatusNotFound, http.StatusConflict},
	Summary: "Adjust a product's stock",
	Description: "Adds units to what is on hand, or takes them away, and gives the stock that this left. " +
		"409 means that it would leave less than is reserved.",
}

type adjustmentRequest struct {
	Delta  int64  `json:"delta" minimum:"-1000000000" maximum:"1000000000" doc:"Units to add or, if negative, to take away. Not zero."`
	Reason string `json:"reason" minLength:"1" maxLength:"1000" doc:"Kept with the movement."`
}

type adjustment struct {
	StockPath
	Keyed
	Body adjustmentRequest
}

func (c *calls) adjustStock(ctx context.Context, actor model.Actor, in *adjustment) (*answer[stockLevel], error) {
	request := stock.Adjustment{Place: stock.Place(in.StockPath), Delta: in.Body.Delta, Reason: in.Body.Reason}
	return answerLevel(c.store.Stock.Adjust(ctx, actor, in.Key, request))
}
