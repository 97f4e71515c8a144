package support

import (
	"slices"
	"strings"

	"surtido/store/inbox"
	"surtido/store/model"
)

// Action is something that a person does to an item. It is also the kind of its event.
type Action string

// The actions.
const (
	Claim       Action = "claim"
	Release     Action = "release"
	Assign      Action = "assign"
	Forward     Action = "forward"
	Return      Action = "return"
	AskApproval Action = "ask_approval"
	Withdraw    Action = "withdraw"
	Approve     Action = "approve"
	Decline     Action = "decline"
	Note        Action = "note"
	Retry       Action = "retry"
	Finish      Action = "finish"
	Cancel      Action = "cancel"
)

// Actions lists them all.
var Actions = []Action{Claim, Release, Assign, Forward, Return, AskApproval, Withdraw, Approve, Decline, Note, Retry, Finish, Cancel}

// NeedsNote reports whether the action must say why.
func (a Action) NeedsNote() bool {
	return slices.Contains([]Action{Forward, Return, AskApproval, Decline, Note, Cancel}, a)
}

// Command is an action with what it needs.
type Command struct {
	Action     Action `json:"action"`
	Note       string `json:"note,omitempty"`
	Assignee   string `json:"assignee,omitempty"`   // a login, for Assign
	Department string `json:"department,omitempty"` // a name, for Forward
	Reference  string `json:"reference,omitempty"`  // the partner's, for Finish
}

// Target names an order's item as the person last saw it.
type Target struct {
	OrderID int64
	Version int64
}

func (c Command) checked() (Command, error) {
	c.Note, c.Reference = strings.TrimSpace(c.Note), strings.TrimSpace(c.Reference)
	c.Assignee, c.Department = model.CodeKey(c.Assignee), model.CodeKey(c.Department)
	switch {
	case !slices.Contains(Actions, c.Action):
		return c, model.Invalid("inbox.no_such_action")
	case c.Action == Assign && c.Assignee == "":
		return c, model.Invalid("inbox.no_such_assignee")
	case c.Action == Forward && c.Department == "":
		return c, model.Invalid("inbox.no_such_department")
	case c.Action == Finish && c.Reference == "":
		return c, model.Invalid("inbox.reference_required")
	case c.Action.NeedsNote() && c.Note == "":
		return c, model.Invalid("inbox.note_required")
	}
	if err := model.CheckText(c.Reference, model.MaxNameLength); err != nil {
		return c, err
	}
	return c, model.CheckText(c.Note, model.MaxNoteLength)
}

// Refusal says why the actor can't do this to the item as it stands, or is nil. Screens offer only what it allows.
func (a Action) Refusal(actor model.Actor, item inbox.Item) error {
	anothers := item.AssigneeID != 0 && item.AssigneeID != actor.ID
	decides := a == Approve || a == Decline
	switch {
	case a == Note:
		return nil
	case !item.IsOpen():
		return model.Conflict("inbox.closed")
	case (decides || a == Withdraw) && item.AskedBy == 0:
		return model.Conflict("inbox.nothing_asked")
	case decides && item.AskedBy == actor.ID:
		return model.Forbidden("inbox.own_request")
	case a == Withdraw && item.AskedBy != actor.ID:
		return model.Forbidden("inbox.not_own_request")
	case decides || a == Withdraw || a == Assign:
		return nil
	case anothers:
		return model.Conflict("inbox.anothers")
	case a == Claim && item.AssigneeID != 0:
		return model.Conflict("inbox.already_yours")
	case a == Release && item.AssigneeID == 0:
		return model.Conflict("inbox.unclaimed")
	case a == Return && len(item.Senders) == 0:
		return model.Conflict("inbox.never_forwarded")
	case (a == AskApproval || a == Finish || a == Cancel) && item.AskedBy != 0:
		return model.Conflict("inbox.awaits_approval")
	case (a == Finish || a == Cancel) && item.Verdict == inbox.Declined:
		return model.Conflict("inbox.declined")
	}
	return nil
}
