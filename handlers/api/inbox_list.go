package api

import (
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/inbox"
	"surtido/store/model"
	"surtido/store/support"
	"surtido/web"
)

var inboxTags = []string{"Inbox"}

var listInbox = huma.Operation{
	OperationID: "listInbox", Method: http.MethodGet, Path: "/inbox", Tags: inboxTags,
	Summary:     "List the orders that need a person",
	Description: "Gives the open items of the caller's countries, oldest first.",
}

var getInboxItem = huma.Operation{
	OperationID: "getInboxItem", Method: http.MethodGet, Path: "/inbox/orders/{id}", Tags: inboxTags,
	Errors:      []int{http.StatusNotFound},
	Summary:     "Read an order's item",
	Description: "Gives the order's latest item, open or closed.",
}

type inboxItem struct {
	OrderID      string        `json:"order_id" example:"42"`
	Stage        model.Stage   `json:"stage" enum:"invoicing,stock,dispatch,handover"`
	Cause        model.Cause   `json:"cause" enum:"stage_down,order_stuck,refused,handover_stuck"`
	Number       string        `json:"number" example:"P-000042"`
	Version      int64         `json:"version" doc:"Send it with an action."`
	Reason       string        `json:"reason,omitempty" doc:"A partner's words, the last error, or one of Surtido's codes that begin with refusal."`
	Shop         string        `json:"shop"`
	Country      string        `json:"country"`
	Outage       string        `json:"outage" doc:"The same for all the items of one outage."`
	StalledSince time.Time     `json:"stalled_since"`
	Department   string        `json:"department"`
	Assignee     string        `json:"assignee,omitempty" doc:"A login."`
	Approval     string        `json:"approval,omitempty" enum:"asked,approved,declined"`
	Due          time.Time     `json:"due,omitzero" required:"false" doc:"Absent once the item is closed."`
	Overdue      bool          `json:"overdue"`
	Outcome      inbox.Outcome `json:"outcome,omitempty" enum:"recovered,by_hand,cancelled,refused" doc:"Absent while the item is open."`
}

func wireItem(row support.Row) inboxItem {
	item := inboxItem{
		OrderID: strconv.FormatInt(row.OrderID, 10), Stage: row.Stage, Cause: row.Cause, Number: model.OrderNumber(row.OrderID),
		Version: row.Version, Reason: row.Reason, Shop: row.Shop, Country: row.Country, Outage: strconv.FormatInt(row.OutageID, 10),
		StalledSince: row.StalledSince.UTC(), Department: row.Department, Assignee: row.Login, Approval: string(row.Verdict),
		Due: row.Due.UTC(), Overdue: row.Overdue, Outcome: row.Outcome,
	}
	if row.AskedBy != 0 {
		item.Approval = "asked"
	}
	return item
}

type inboxQuery struct {
	View    support.View `query:"view" enum:"mine,unclaimed,overdue,approval,closed"`
	Stage   model.Stage  `query:"stage" enum:"invoicing,stock,dispatch,handover"`
	Cause   model.Cause  `query:"cause" enum:"stage_down,order_stuck,refused,handover_stuck"`
	Country string       `query:"country"`
	Outage  string       `query:"outage"`
	After   string       `query:"after" doc:"The previous page's next."`
	Limit   int          `query:"limit" minimum:"1" maximum:"10000" default:"10000"`
}

type inboxPage struct {
	Items []inboxItem `json:"items" nullable:"false"`
	Next  string      `json:"next,omitempty" doc:"Send it as after to get the next page. Absent on the last."`
}

func (c *calls) listInbox(ctx context.Context, actor model.Actor, in *inboxQuery) (*answer[inboxPage], error) {
	after, afterErr := web.ParsePageKey(in.After)
	outage, outageErr := web.ParsePageKey(in.Outage)
	if err := errors.Join(afterErr, outageErr); err != nil {
		return nil, err
	}
	found, err := c.store.Support.List(ctx, actor, support.Query{
		View: in.View, Stage: in.Stage, Cause: in.Cause, Country: in.Country, OutageID: outage, After: after, Limit: in.Limit,
	})
	if err != nil {
		return nil, err
	}
	page := inboxPage{Items: make([]inboxItem, len(found.Rows)), Next: web.FormatPageKey(found.Next)}
	for i, row := range found.Rows {
		page.Items[i] = wireItem(row)
	}
	return &answer[inboxPage]{page}, nil
}

func (c *calls) getInboxItem(ctx context.Context, actor model.Actor, in *OrderPath) (*answer[inboxItem], error) {
	id, err := in.orderID()
	if err != nil {
		return nil, err
	}
	item, err := c.store.Support.Get(ctx, actor, id)
	return &answer[inboxItem]{wireItem(item.Row)}, err
}
