package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/model"
)

var amendOrder = huma.Operation{
	OperationID: "amendOrder", Method: http.MethodPost, Path: "/orders/{id}/amend", Tags: orderTags,
	DefaultStatus: http.StatusCreated, Errors: []int{http.StatusNotFound, http.StatusConflict, http.StatusRequestEntityTooLarge},
	Summary: "Amend an order",
	Description: "Cancels the order and places another for the same shop, at today's prices, in one step, and gives the new one. " +
		"If it is refused, the original stays as it was. 409 means that stock is short, the shop is blocked, " +
		"or the order has shipped or is already cancelled.",
}

type amendRequest struct {
	Lines []wantedLine `json:"lines" nullable:"false" minItems:"1" maxItems:"2000" doc:"Every line of the new order, changed or not."`
}

type amendment struct {
	OrderPath
	Keyed
	Body amendRequest
}

func (c *calls) amendOrder(ctx context.Context, actor model.Actor, in *amendment) (*newOrder, error) {
	id, err := in.orderID()
	if err != nil {
		return nil, err
	}
	return answerNewOrder(c.store.Orders.Amend(ctx, actor, in.Key, id, wanted(in.Body.Lines)))
}
