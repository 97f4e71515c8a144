package api

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/campaigns"
	"surtido/store/model"
)

var prizeTags = []string{"Prizes"}

var listPrizes = huma.Operation{
	OperationID: "listPrizes", Method: http.MethodGet, Path: "/prizes", Tags: prizeTags,
	Errors:      []int{http.StatusNotFound},
	Summary:     "List prizes",
	Description: "Gives the prizes won in the caller's countries, newest first.",
}

var handOverPrize = huma.Operation{
	OperationID: "handOverPrize", Method: http.MethodPost, Path: "/orders/{id}/prizes/{campaign}/hand-over", Tags: prizeTags,
	Errors:      []int{http.StatusNotFound, http.StatusConflict},
	Summary:     "Hand a prize over",
	Description: "Takes its goods out of stock. Doing it again changes nothing. 409 means that the order hasn't shipped, or that the prize was returned or freed.",
}

var returnPrize = huma.Operation{
	OperationID: "returnPrize", Method: http.MethodPost, Path: "/orders/{id}/prizes/{campaign}/return", Tags: prizeTags,
	Errors:      []int{http.StatusNotFound, http.StatusConflict},
	Summary:     "Return a prize to stock",
	Description: "Its goods are available again, and it can be won again. Doing it again changes nothing. 409 means that it was handed over or freed.",
}

type prizeQuery struct {
	Campaign int64            `query:"campaign" minimum:"0" doc:"A campaign's id."`
	State    model.PrizeState `query:"state" enum:"won,handed_over,returned,freed"`
	Text     string           `query:"q" doc:"An order's number, or the code of a shop or a warehouse."`
	After    string           `query:"after" doc:"The previous page's next."`
}

type wonPrize struct {
	OrderID   string    `json:"order_id" example:"42"`
	Shop      string    `json:"shop"`
	Warehouse string    `json:"warehouse"`
	WonAt     time.Time `json:"won_at"`
	model.PrizeJSON
}

type prizePage struct {
	Items []wonPrize `json:"items" nullable:"false"`
	Next  string     `json:"next,omitempty" doc:"Send it as after to get the next page. Absent on the last."`
}

func (c *calls) listPrizes(ctx context.Context, actor model.Actor, in *prizeQuery) (*answer[prizePage], error) {
	wins, next, err := c.store.Campaigns.Prizes(ctx, actor, campaigns.PrizeQuery{CampaignID: in.Campaign, State: in.State, Text: in.Text, After: in.After})
	page := prizePage{Items: make([]wonPrize, len(wins)), Next: next}
	for i, win := range wins {
		page.Items[i] = wonPrize{strconv.FormatInt(win.OrderID, 10), win.ShopCode, win.WarehouseCode, win.At.UTC(), win.Wire()}
	}
	return &answer[prizePage]{page}, err
}

type prizePath struct {
	OrderPath
	Campaign int64 `path:"campaign" doc:"The prize's campaign_id."`
}

func settlePrize(settle campaigns.Settler) func(context.Context, model.Actor, *prizePath) (*answer[model.OrderJSON], error) {
	return func(ctx context.Context, actor model.Actor, in *prizePath) (*answer[model.OrderJSON], error) {
		id, err := in.orderID()
		if err != nil {
			return nil, err
		}
		return answerOrder(settle(ctx, actor, campaigns.PrizeKey{OrderID: id, CampaignID: in.Campaign}))
	}
}
