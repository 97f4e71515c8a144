package api

import (
	"surtido/store/model"
	"surtido/store/orders"
)

var orderTags = []string{"Orders"}

// OrderPath names an order. It is exported, as Keyed is, because huma skips embedded types that aren't.
type OrderPath struct {
	ID string `path:"id" doc:"The order's id, or its number." example:"42"`
}

func (p OrderPath) orderID() (int64, error) {
	id, ok := model.ParseOrderID(p.ID)
	if !ok {
		return 0, model.NotFound("order.not_found")
	}
	return id, nil
}

// Keyed is a request that must not be carried out twice.
type Keyed struct {
	Key string `header:"Idempotency-Key" required:"true" maxLength:"255" doc:"Any text that this user has never sent with another request, such as a UUID. A repeat changes nothing, and gets what the first one made."`
}

type wantedLine struct {
	SKU   string `json:"sku" minLength:"1"`
	Cases int64  `json:"cases,omitempty" minimum:"0" maximum:"1000000" doc:"Whole cases."`
	Units int64  `json:"units,omitempty" minimum:"0" maximum:"1000000" doc:"Loose units, besides the cases. The line's total must be positive."`
}

func wanted(lines []wantedLine) []orders.Wanted {
	all := make([]orders.Wanted, len(lines))
	for i, line := range lines {
		all[i] = orders.Wanted{SKU: line.SKU, Cases: line.Cases, Units: line.Units}
	}
	return all
}

func answerOrder(order *model.Order, err error) (*answer[model.OrderJSON], error) {
	if err != nil {
		return nil, err
	}
	return &answer[model.OrderJSON]{order.Wire()}, nil
}

type newOrder struct {
	Location string `header:"Location" doc:"Where to read the order."`
	Body     model.OrderJSON
}

func answerNewOrder(order *model.Order, err error) (*newOrder, error) {
	if err != nil {
		return nil, err
	}
	wire := order.Wire()
	return &newOrder{Location: prefix + "/orders/" + wire.ID, Body: wire}, nil
}
