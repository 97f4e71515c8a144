package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/model"
)

var cancelOrder = huma.Operation{
	OperationID: "cancelOrder", Method: http.MethodPost, Path: "/orders/{id}/cancel", Tags: orderTags,
	Errors:  []int{http.StatusNotFound, http.StatusConflict},
	Summary: "Cancel an order",
	Description: "Voids the dispatch order, puts the stock back and issues a credit note, as far as the order had got, before it answers. " +
		"Cancelling again changes nothing. 409 means that the order has shipped.",
}

type cancelRequest struct {
	Reason string `json:"reason,omitempty" maxLength:"1000" doc:"Kept in the order's history."`
}

type cancellation struct {
	OrderPath
	Body *cancelRequest
}

func (c *calls) cancelOrder(ctx context.Context, actor model.Actor, in *cancellation) (*answer[model.OrderJSON], error) {
	id, err := in.orderID()
	if err != nil {
		return nil, err
	}
	var reason string
	if in.Body != nil {
		reason = in.Body.Reason
	}
	return answerOrder(c.store.Orders.Cancel(ctx, actor, id, reason))
}
