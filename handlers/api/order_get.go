package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/model"
)

var getOrder = huma.Operation{
	OperationID: "getOrder", Method: http.MethodGet, Path: "/orders/{id}", Tags: orderTags, Errors: []int{http.StatusNotFound},
	Summary:     "Read an order",
	Description: "Gives the order as it stands, with its stages and documents. One that isn't the caller's to see is not found.",
}

func (c *calls) getOrder(ctx context.Context, actor model.Actor, in *OrderPath) (*answer[model.OrderJSON], error) {
	id, err := in.orderID()
	if err != nil {
		return nil, err
	}
	return answerOrder(c.store.Orders.Get(ctx, actor, id))
}
