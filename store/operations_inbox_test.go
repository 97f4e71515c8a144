package store_test

import (
	"testing"
	"time"

	"surtido/store/model"
	"surtido/store/storetest"
	"surtido/store/support"
)

// Who has each item and its approval, and the actions on it that stand.
const inboxState = `
	SELECT order_id, department_id, assignee_id, senders, asked_by, verdict,
		(SELECT sum(CASE WHEN kind = 'undone' THEN -1 WHEN actor_id IS NULL THEN 0 ELSE 1 END) FROM inbox_events WHERE item_id = i.id)
	FROM inbox_items i`

func acting(action support.Action) func(*storetest.Company, model.Actor) error {
	return func(c *storetest.Company, actor model.Actor) error {
		return c.Act(actor, 1, support.Command{Action: action, Note: "because", Assignee: "support", Department: "Finanzas"})
	}
}

func inboxTrials(t *testing.T) map[string]trial {
	t.Helper()
	// handling tries an action on an item to which someone may have done another first.
	handling := func(action support.Action, login string, first support.Action) trial {
		return trial{
			before: func(c *storetest.Company) {
				if c.Refuse(1); first != "" {
					c.Must(acting(first)(c, c.As(login)))
				}
			},
			write: acting(action), later: acting(support.Note), state: inboxState,
		}
	}
	cancel := handling(support.Cancel, "", "")
	cancel.later, cancel.state = ordering(t, "T2", 7), goodsAndMoney
	calendar := func(day time.Weekday) func(*storetest.Company, model.Actor) error {
		return func(c *storetest.Company, actor model.Actor) error {
			settings, err := c.Support.Settings(t.Context(), model.System)
			c.Must(err)
			settings.Calendars[0].Hours[day] = support.Hours{}
			_, err = c.Support.SaveCalendar(t.Context(), actor, settings.Calendars[0])
			return err
		}
	}
	department := func(edit func(*support.Department)) func(*storetest.Company, model.Actor) error {
		return func(c *storetest.Company, actor model.Actor) error {
			settings, err := c.Support.Settings(t.Context(), model.System)
			c.Must(err)
			edit(&settings.Departments[1])
			_, err = c.Support.SaveDepartment(t.Context(), actor, settings.Departments[1])
			return err
		}
	}
	return map[string]trial{
		"inbox.claim":        handling(support.Claim, "", ""),
		"inbox.release":      handling(support.Release, "admin", support.Claim),
		"inbox.assign":       handling(support.Assign, "colleague", support.Claim),
		"inbox.forward":      handling(support.Forward, "admin", support.Claim),
		"inbox.return":       handling(support.Return, "support", support.Forward),
		"inbox.ask_approval": handling(support.AskApproval, "", ""),
		"inbox.withdraw":     handling(support.Withdraw, "admin", support.AskApproval),
		"inbox.approve":      handling(support.Approve, "support", support.AskApproval),
		"inbox.decline":      handling(support.Decline, "support", support.AskApproval),
		"inbox.note":         handling(support.Note, "", ""),
		"inbox.cancel":       cancel,
		"inbox.save_calendar": {
			write: calendar(time.Monday), later: calendar(time.Friday), state: `SELECT country, hours, holidays FROM calendars`,
		},
		"inbox.save_department": {
			write: department(func(d *support.Department) { d.Name = "Cartera" }),
			later: department(func(d *support.Department) { d.Minutes = 5 }),
			state: `SELECT name, key, minutes, retired FROM departments`,
		},
	}
}
