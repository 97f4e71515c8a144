package support

import (
	"context"
	"slices"
	"time"

	"surtido/store/inbox"
	"surtido/store/internal/db"
	"surtido/store/model"
)

// An item remembers this many forwards, and so can be returned this many times in a row.
const maxSenders = 20

// A step is how an action changes who has an item, or its approval.
type step func(ctx context.Context, t *turn) error

func claim(_ context.Context, t *turn) error {
	t.item.AssigneeID = t.actor.ID
	return nil
}

func release(_ context.Context, t *turn) error {
	t.item.AssigneeID = 0
	return nil
}

func assign(ctx context.Context, t *turn) error {
	id, err := t.ableToWork(ctx, "key", t.Assignee)
	switch {
	case err != nil:
		return err
	case id == 0:
		return model.Invalid("inbox.no_such_assignee")
	case id == t.item.AssigneeID:
		return model.Conflict("inbox.already_theirs")
	}
	t.item.AssigneeID = id
	return nil
}

func forward(ctx context.Context, t *turn) error {
	id, found, err := db.Value[int64](ctx, t.tx, `SELECT id FROM departments WHERE key = $1 AND NOT retired`, t.Department)
	switch {
	case err != nil:
		return err
	case !found:
		return model.Invalid("inbox.no_such_department")
	case id == t.item.DepartmentID:
		return model.Conflict("inbox.already_there")
	}
	senders := append(slices.Clone(t.item.Senders), inbox.Sender{UserID: t.actor.ID, DepartmentID: t.item.DepartmentID})
	t.moveTo(id, 0, senders[max(0, len(senders)-maxSenders):])
	return nil
}

// sendBack gives the item to whoever forwarded it or, if they can no longer work it, to their department.
func sendBack(ctx context.Context, t *turn) error {
	last := len(t.item.Senders) - 1
	sender := t.item.Senders[last]
	assignee, err := t.ableToWork(ctx, "id", sender.UserID)
	t.moveTo(sender.DepartmentID, assignee, t.item.Senders[:last])
	return err
}

func askApproval(_ context.Context, t *turn) error {
	t.item.AskedBy = t.actor.ID
	return nil
}

func withdraw(_ context.Context, t *turn) error {
	t.item.AskedBy = 0
	return nil
}

func answer(verdict inbox.Verdict) step {
	return func(_ context.Context, t *turn) error {
		t.item.Approval = inbox.Approval{Verdict: verdict}
		return nil
	}
}

func (t *turn) moveTo(departmentID, assigneeID int64, senders []inbox.Sender) {
	t.item.Holder = inbox.Holder{
		DepartmentID: departmentID, AssigneeID: assigneeID, Senders: senders, ArrivedAt: time.Now().Truncate(time.Microsecond),
	}
}

// ableToWork returns the id of the user with that value in a column, or zero unless they can work this item.
func (t *turn) ableToWork(ctx context.Context, column string, value any) (int64, error) {
	person, _, err := db.First[Person](ctx, t.tx,
		selectPeople+` AND coalesce(country, $2) = $2 AND `+column+` = $3`, inboxRoles, t.item.Country, value)
	return person.ID, err
}
