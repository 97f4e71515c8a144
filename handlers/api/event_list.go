package api

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/model"
)

var listEvents = huma.Operation{
	OperationID: "listEvents", Method: http.MethodGet, Path: "/events", Tags: orderTags,
	Summary: "Follow what happens to orders",
	Description: "Gives each event of the caller's shops exactly once, to a caller who always sends the last `next`. " +
		"An event appears once every transaction older than its own has ended. Among one order's events, the higher id is the later. Only staff get its details.",
}

type eventQuery struct {
	After string `query:"after" doc:"The previous answer's next. Without it the feed starts at the first event; with now, it leaves out the past."`
	Limit int    `query:"limit" minimum:"1" maximum:"1000" default:"100"`
}

type orderEvent struct {
	ID      string          `json:"id"`
	OrderID string          `json:"order_id"`
	At      time.Time       `json:"at"`
	Kind    model.EventKind `json:"kind" example:"stage_done"`
	Stage   model.Stage     `json:"stage,omitempty"`
	Attempt int             `json:"attempt,omitempty"`
	Actor   string          `json:"actor,omitempty" doc:"A person's name. Absent when Surtido acted."`
	model.EventDetail
}

type eventPage struct {
	Items []orderEvent `json:"items" nullable:"false"`
	Next  string       `json:"next" doc:"Keep it, and send it as after, also when there were no items."`
	More  bool         `json:"more" doc:"Ask again at once if true; otherwise wait a moment."`
}

func (c *calls) listEvents(ctx context.Context, actor model.Actor, in *eventQuery) (*answer[eventPage], error) {
	feed, err := c.store.Orders.Feed(ctx, actor, in.After, in.Limit)
	page := eventPage{Items: make([]orderEvent, len(feed.Events)), Next: feed.Next, More: feed.More}
	for i, e := range feed.Events {
		page.Items[i] = orderEvent{strconv.FormatInt(e.ID, 10), strconv.FormatInt(e.OrderID, 10), e.At.UTC(), e.Kind, e.Stage, e.Attempt, e.ActorName, e.Detail}
	}
	return &answer[eventPage]{page}, err
}
