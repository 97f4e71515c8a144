package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"surtido/store/model"
	"surtido/store/support"
)

var actOnInboxItem = huma.Operation{
	OperationID: "actOnInboxItem", Method: http.MethodPost, Path: "/inbox/orders/{id}/actions", Tags: inboxTags,
	Errors:  []int{http.StatusNotFound, http.StatusConflict},
	Summary: "Act on an order's item",
	Description: "Gives the item as it is afterwards. 409 means that nothing was done, because the version is stale or the item's state " +
		"doesn't allow the action; the problem's `current` is then the item as it stands.",
}

// InboxCommand is an action with what it needs.
type InboxCommand struct {
	Action     support.Action `json:"action" enum:"claim,release,assign,forward,return,ask_approval,withdraw,approve,decline,note,retry,finish,cancel"`
	Note       string         `json:"note,omitempty" maxLength:"1000" doc:"Needed by forward, return, ask_approval, decline, note and cancel."`
	Assignee   string         `json:"assignee,omitempty" doc:"A login, for assign."`
	Department string         `json:"department,omitempty" doc:"A department's name, for forward."`
	Reference  string         `json:"reference,omitempty" maxLength:"200" doc:"The partner's, for finish."`
}

type inboxAction struct {
	InboxCommand
	Version int64 `json:"version,omitempty" minimum:"0" doc:"The item's, as last read. Only a note needs none."`
}

type inboxActionCall struct {
	OrderPath
	Body inboxAction
}

func (c *calls) actOnInboxItem(ctx context.Context, actor model.Actor, in *inboxActionCall) (*answer[inboxItem], error) {
	id, err := in.orderID()
	if err != nil {
		return nil, err
	}
	err = c.store.Support.Act(ctx, actor, support.Target{OrderID: id, Version: in.Body.Version}, support.Command(in.Body.InboxCommand))
	if fresh, overtaken := support.FreshState(err); overtaken {
		model.AsError(err).Args["Current"] = wireItem(fresh.Row)
	}
	if err != nil {
		return nil, err
	}
	return c.getInboxItem(ctx, actor, &in.OrderPath)
}
