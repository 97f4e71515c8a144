package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/model"
	"surtido/store/orders"
	"surtido/web"
)

var listOrders = huma.Operation{
	OperationID: "listOrders", Method: http.MethodGet, Path: "/orders", Tags: orderTags,
	Summary:     "List orders",
	Description: "Gives whole orders that the caller may see, newest first.",
}

type orderQuery struct {
	Shop      string       `query:"shop" doc:"A shop's code."`
	Warehouse string       `query:"warehouse" doc:"A warehouse's code."`
	Status    model.Status `query:"status" enum:"preparing,in_review,ready,shipped,delivered,cancelled"`
	Number    string       `query:"number" doc:"An order's number or reference, or the number of one of its documents."`
	After     string       `query:"after" doc:"The previous page's next."`
	Limit     int          `query:"limit" minimum:"1" maximum:"200" default:"50"`
}

type orderPage struct {
	Items []model.OrderJSON `json:"items" nullable:"false"`
	Next  string            `json:"next,omitempty" doc:"Send it as after to get the next page. Absent on the last."`
}

func (c *calls) listOrders(ctx context.Context, actor model.Actor, in *orderQuery) (*answer[orderPage], error) {
	before, err := web.ParsePageKey(in.After)
	if err != nil {
		return nil, err
	}
	found, err := c.store.Orders.List(ctx, actor, orders.Query{
		Shop: in.Shop, Warehouse: in.Warehouse, Status: in.Status, Number: in.Number, Before: before, Limit: in.Limit, Whole: true, Outside: true,
	})
	if err != nil {
		return nil, err
	}
	page := orderPage{Items: make([]model.OrderJSON, len(found.Orders)), Next: web.FormatPageKey(found.Next)}
	for i, order := range found.Orders {
		page.Items[i] = order.Wire()
	}
	return &answer[orderPage]{page}, nil
}
