package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/model"
	"surtido/store/orders"
)

var placeOrder = huma.Operation{
	OperationID: "placeOrder", Method: http.MethodPost, Path: "/orders", Tags: orderTags,
	DefaultStatus: http.StatusCreated, Errors: []int{http.StatusConflict, http.StatusRequestEntityTooLarge},
	Summary: "Place an order",
	Description: "Reserves the stock of every line or of none, at today's prices, and starts invoicing, deduction and dispatch. " +
		"409 means that stock is short, with an error for each short line, or that the shop is blocked. " +
		"422 means bad input, an unknown shop or product, or a key that was used for another request.",
}

type orderRequest struct {
	Shop  string       `json:"shop" minLength:"1" doc:"The shop's code."`
	Lines []wantedLine `json:"lines" nullable:"false" minItems:"1" maxItems:"2000" doc:"Lines of one product add up."`
}

type placement struct {
	Keyed
	Body orderRequest
}

func (c *calls) placeOrder(ctx context.Context, actor model.Actor, in *placement) (*newOrder, error) {
	return answerNewOrder(c.store.Orders.Place(ctx, actor, in.Key, orders.Request{Shop: in.Body.Shop, Lines: wanted(in.Body.Lines)}))
}
