package api

import (
	"context"
	"net/http"
	"strconv"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/model"
	"surtido/store/support"
	"surtido/views/messages"
	"surtido/web"
)

var startInboxBatch = huma.Operation{
	OperationID: "startInboxBatch", Method: http.MethodPost, Path: "/inbox/batches", Tags: inboxTags, DefaultStatus: http.StatusAccepted,
	Summary:     "Act on many items",
	Description: "Queues one action for all the items. One that fails doesn't stop the rest. Read the batch until it is no longer running.",
}

var getInboxBatch = huma.Operation{
	OperationID: "getInboxBatch", Method: http.MethodGet, Path: "/inbox/batches/{id}", Tags: inboxTags,
	Errors:      []int{http.StatusNotFound},
	Summary:     "Read a batch's progress",
	Description: "Only the user who started a batch can read it.",
}

type batchTarget struct {
	OrderID string `json:"order_id"`
	Version int64  `json:"version" minimum:"0"`
}

type batchRequest struct {
	InboxCommand
	Items []batchTarget `json:"items" minItems:"1" maxItems:"10000" nullable:"false"`
}

type batchFailure struct {
	OrderID string `json:"order_id"`
	Code    string `json:"code"`
	Message string `json:"message"`
}

type batchProgress struct {
	ID       string         `json:"id"`
	Running  bool           `json:"running"`
	Total    int            `json:"total"`
	Done     int            `json:"done"`
	Failures []batchFailure `json:"failures" nullable:"false"`
}

type batchPath struct {
	ID string `path:"id"`
}

func (c *calls) startInboxBatch(ctx context.Context, actor model.Actor, in *struct{ Body batchRequest }) (*answer[batchProgress], error) {
	var selection support.Selection
	for _, item := range in.Body.Items {
		id, err := OrderPath{ID: item.OrderID}.orderID()
		if err != nil {
			return nil, err
		}
		selection.Targets = append(selection.Targets, support.Target{OrderID: id, Version: item.Version})
	}
	id, err := c.store.Support.StartBatch(ctx, actor, selection, support.Command(in.Body.InboxCommand))
	if err != nil {
		return nil, err
	}
	return c.getInboxBatch(ctx, actor, &batchPath{strconv.FormatInt(id, 10)})
}

func (c *calls) getInboxBatch(ctx context.Context, actor model.Actor, in *batchPath) (*answer[batchProgress], error) {
	id, err := web.ParseID(in.ID)
	if err != nil {
		return nil, err
	}
	batch, err := c.store.Support.Batch(ctx, actor, id)
	progress := batchProgress{ID: in.ID, Running: batch.Running(), Total: batch.Total, Done: batch.Done(), Failures: []batchFailure{}}
	for _, failure := range batch.Failures {
		progress.Failures = append(progress.Failures, batchFailure{strconv.FormatInt(failure.OrderID, 10), failure.Err.Key, messages.Error(ctx, failure.Err)})
	}
	return &answer[batchProgress]{progress}, err
}
