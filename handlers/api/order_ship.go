package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/model"
	"surtido/store/shipping"
	"surtido/web"
)

var shippingTags = []string{"Shipping"}

var shipOrder = huma.Operation{
	OperationID: "shipOrder", Method: http.MethodPost, Path: "/orders/{id}/ship", Tags: shippingTags,
	Errors:      []int{http.StatusNotFound, http.StatusConflict},
	Summary:     "Mark an order shipped",
	Description: "From then on it can't be cancelled, only returned. Shipping again changes nothing. 409 means that it isn't ready.",
}

var deliverOrder = huma.Operation{
	OperationID: "deliverOrder", Method: http.MethodPost, Path: "/orders/{id}/deliver", Tags: shippingTags,
	Errors:      []int{http.StatusNotFound, http.StatusConflict},
	Summary:     "Mark an order delivered",
	Description: "Delivering again changes nothing. 409 means that it isn't on its way, or that a return came first.",
}

var markOrders = huma.Operation{
	OperationID: "markOrders", Method: http.MethodPost, Path: "/shipments", Tags: shippingTags,
	Summary:     "Mark many orders shipped or delivered",
	Description: "Marks each order that can be, in one commit, and says what became of each, in the order given.",
}

// SeenShipment is exported because huma skips embedded types that aren't.
type SeenShipment struct {
	Version int `json:"version,omitempty" minimum:"0" doc:"The shipment's, as last read. Needed only once part of the order has been returned."`
}

type stepRequest struct {
	OrderPath
	Body *SeenShipment
}

func (c *calls) step(step shipping.Step) func(context.Context, model.Actor, *stepRequest) (*answer[model.OrderJSON], error) {
	return func(ctx context.Context, actor model.Actor, in *stepRequest) (*answer[model.OrderJSON], error) {
		id, err := in.orderID()
		if err != nil {
			return nil, err
		}
		target := shipping.Target{OrderID: id}
		if in.Body != nil {
			target.Version = in.Body.Version
		}
		return answerOrder(c.store.Shipping.MarkOne(ctx, actor, step, target))
	}
}

type chosenOrder struct {
	ID string `json:"id" maxLength:"64" doc:"The order's id, or its number."`
	SeenShipment
}

type markRequest struct {
	Action shipping.Step `json:"action" enum:"ship,deliver"`
	Orders []chosenOrder `json:"orders" minItems:"1" maxItems:"200" nullable:"false"`
}

type markedOrder struct {
	ID      string       `json:"id" doc:"As it was sent."`
	Status  model.Status `json:"status,omitempty" doc:"As it is now. Absent if the order wasn't found."`
	Changed bool         `json:"changed"`
	Problem *web.Problem `json:"problem,omitempty" doc:"What marking it alone would have been refused with."`
}

type markedOrders struct {
	Items []markedOrder `json:"items" nullable:"false"`
}

func (c *calls) markOrders(ctx context.Context, actor model.Actor, in *struct{ Body markRequest }) (*answer[markedOrders], error) {
	targets := make([]shipping.Target, len(in.Body.Orders))
	for i, order := range in.Body.Orders {
		id, _ := model.ParseOrderID(order.ID) // What isn't an id is not found.
		targets[i] = shipping.Target{OrderID: id, Version: order.Version}
	}
	marked, err := c.store.Shipping.Mark(ctx, actor, in.Body.Action, targets...)
	if err != nil {
		return nil, err
	}
	items := make([]markedOrder, len(marked))
	for i, m := range marked {
		if items[i] = (markedOrder{ID: in.Body.Orders[i].ID, Changed: m.Changed}); m.Order != nil {
			items[i].Status = m.Order.OutsideStatus()
		}
		if m.Refusal != nil {
			items[i].Problem = web.NewProblem(ctx, m.Refusal)
		}
	}
	return &answer[markedOrders]{markedOrders{items}}, nil
}
