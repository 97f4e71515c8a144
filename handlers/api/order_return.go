package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/model"
	"surtido/store/shipping"
)

var returnOrder = huma.Operation{
	OperationID: "returnOrder", Method: http.MethodPost, Path: "/orders/{id}/returns", Tags: shippingTags,
	DefaultStatus: http.StatusCreated, Errors: []int{http.StatusNotFound, http.StatusConflict},
	Summary: "Return goods",
	Description: "Takes back all of the lines or none, and issues a credit note. " +
		"409 means that the order hasn't shipped, that its shipment has changed, or that more would come back than was sold.",
}

type returnedLine struct {
	SKU        string `json:"sku" minLength:"1"`
	Units      int64  `json:"units" minimum:"1" maximum:"1000000"`
	WrittenOff bool   `json:"written_off,omitempty" doc:"Otherwise they go back to stock."`
}

type returnRequest struct {
	Version    int            `json:"version" minimum:"0" doc:"The shipment's, as last read."`
	Lines      []returnedLine `json:"lines,omitempty" minItems:"1" maxItems:"4000" nullable:"false" doc:"Absent: all that hasn't come back yet."`
	WrittenOff bool           `json:"written_off,omitempty" doc:"Writes off every line."`
	Reason     string         `json:"reason,omitempty" maxLength:"1000"`
}

type orderReturn struct {
	OrderPath
	Keyed
	Body returnRequest
}

func (c *calls) returnOrder(ctx context.Context, actor model.Actor, in *orderReturn) (*answer[model.OrderJSON], error) {
	id, err := in.orderID()
	if err != nil {
		return nil, err
	}
	r := shipping.Return{Target: shipping.Target{OrderID: id, Version: in.Body.Version}}
	if in.Body.Lines == nil {
		in.Body.Lines = []returnedLine{{}}
	}
	for _, line := range in.Body.Lines {
		r.Lines = append(r.Lines, shipping.Back{SKU: line.SKU, Units: line.Units, WrittenOff: line.WrittenOff || in.Body.WrittenOff, Reason: in.Body.Reason})
	}
	return answerOrder(c.store.Shipping.Return(ctx, actor, in.Key, r))
}
