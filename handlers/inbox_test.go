package handlers_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"surtido/handlers/handlerstest"
	"surtido/internal/testenv"
	"surtido/store/storetest"
	"surtido/store/support"
)

func TestTheInboxFollowsItsItemsAndRefusesTheSecondOfTwo(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	first, second := s.SignIn("support"), s.SignIn("admin")
	list := first.Watch("/inbox/live?cause=refused")
	list.Until("Nothing here")
	s.Refuse(2)
	list.Until(`href="/inbox?cause=refused&outage=1"`)
	item := second.Watch("/inbox/orders/1/live")

	first.HTMX().Post("/inbox/orders/1", "action", "forward", "version", "1", "department", "Finanzas", "note", "<b>Debt</b>").Want(http.StatusOK)
	if strings.Contains(item.Until("Debt"), "<b>") {
		t.Error("a note became markup")
	}
	second.HTMX().Post("/inbox/orders/1", "action", "cancel", "version", "1", "note", "No").
		Want(http.StatusConflict, "nothing was done", "Support forwarded it to Finanzas", `name="version" value="2"`)
	second.HTMX().Post("/inbox/orders/1", "action", "note", "note", "\x00").Want(http.StatusUnprocessableEntity, "aren't text")
	second.Get("/inbox/orders/1").Want(http.StatusOK, "The shop is blocked.", "F-LIM-000001", "Bodega Rosita")
	second.Get("/inbox?q=%00&view=%ff&stage=%ff&country=%00").Want(http.StatusOK, "Nothing here")
	second.Get("/inbox?outage=x").Want(http.StatusUnprocessableEntity)

	batch := second.HTMX().Post("/inbox/batches?cause=refused", "action", "retry", "item", "1:1", "item", "2:1").Redirect()
	s.Run(s.Support.RunBatches)
	second.Get(batch).Want(http.StatusOK, "Done: 1. Not done: 1.", "P-000001", `href="/inbox?cause=refused"`)
	s.Drain()
	first.Get("/inbox?view=closed").Want(http.StatusOK, "P-000002", "Recovered")
	first.Get("/chain?order=f-lim-000002").Want(http.StatusOK, "No worker", "Resumed", "P-000001")
	s.Verify()
}

func TestInboxSettingsAreReadFromTheirForms(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	admin := s.SignIn("admin").HTMX()
	const path = "/inbox/settings/calendars/CL"
	for _, fields := range [][]string{{"from1", "08:00"}, {"from1", "08:00", "to1", "07:00"}, {}, {"from1", "08:00", "to1", "12:00", "name", "No date"}} {
		admin.Post(path, append(fields, "version", "1")...).Want(http.StatusUnprocessableEntity)
	}
	fields := []string{"version", "1", "from0", "20:00", "to0", "00:00", "holiday", "2027-03-26 Viernes Santo", "date", "2028-02-29", "name", "Bisiesto", "yearly", "yes"}
	admin.Post(path, fields...).Want(http.StatusOK, "26 Mar 2027", "29 Feb<", `value="00:00"`)
	admin.Post(path, fields...).Want(http.StatusConflict, "Someone saved this", `name="version" value="2"`)
	settings, err := s.Support.Settings(t.Context(), admin.Actor)
	s.Must(err)
	if calendar, _ := settings.Calendar("CL"); calendar.Hours != [7]support.Hours{{From: 1200, To: 1440}} || len(calendar.Holidays) != 2 {
		t.Errorf("saved %+v", calendar)
	}
	admin.Post("/inbox/settings/departments", "name", "Jurídica", "minutes", "x").Want(http.StatusUnprocessableEntity)
	admin.Post("/inbox/settings/departments", "name", "Jurídica", "minutes", "90").Want(http.StatusOK, `value="Jurídica"`, `id="department-0"`)
}

func TestTheInboxThroughTheAPI(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	program := s.WithToken("support")
	program.Get("/api/v1/inbox").Want(http.StatusOK, `{"items":[]}`)
	s.Refuse(3)
	program.Get("/api/v1/inbox?limit=1").Want(http.StatusOK, `{"items":[{"order_id":"1","stage":"dispatch","cause":"refused",`, `"next":"1"`)

	act := func(body string) handlerstest.Answer {
		return program.JSON(http.MethodPost, "/api/v1/inbox/orders/P-000001/actions", body)
	}
	act(`{"action": "claim", "version": 1}`).Want(http.StatusOK, `"assignee":"support"`, `"version":2`)
	act(`{"action": "cancel", "version": 1, "note": "x"}`).Want(http.StatusConflict, `"code":"inbox.stale"`, `"current":{"order_id":"1"`)
	act(`{"action": "finish", "version": 2}`).Want(http.StatusUnprocessableEntity, "inbox.reference_required")
	act(`{"action": "finish", "version": 2, "reference": "W-1"}`).Want(http.StatusOK, `"outcome":"by_hand"`)

	program.JSON(http.MethodPost, "/api/v1/inbox/batches",
		`{"action": "cancel", "note": "x", "items": [{"order_id": "1", "version": 2}, {"order_id": "2", "version": 1}]}`).Want(http.StatusAccepted, `"running":true`)
	s.Run(s.Support.RunBatches)
	program.Get("/api/v1/inbox/batches/1").Want(http.StatusOK, `"running":false,"total":2,"done":1,"failures":[{"order_id":"1","code":"inbox.closed"`)

	testenv.Eventually(t, "the feed to have the reference", func() bool {
		var feed struct {
			Items []struct{ Reference, Actor string }
		}
		program.Get("/api/v1/events").Want(http.StatusOK).Decode(&feed)
		return slices.Contains(feed.Items, struct{ Reference, Actor string }{"W-1", "Support"})
	})
	s.Verify()
}

func TestTheConsoleWarnsOfWhatNeverReachesTheInbox(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	for _, shop := range []string{"T1", "T3", "T3"} {
		s.Place(s.As("vendor"), shop, storetest.Units("A", 1))
	}
	s.Exec(`INSERT INTO outbox (work, subject_id, failing_since, last_error)
		VALUES ('stock.undo', 1, now(), 'Lima is closed'), ('stock.undo', 2, now(), 'Bogotá is closed'), ('stock.undo', 3, NULL, NULL)`)
	s.SignIn("admin").Get("/chain").Want(http.StatusOK, "No monitor is running", "2 cancellations not accepted", "Lima is closed")
	s.Exec(`UPDATE users SET country = 'CO' WHERE login = 'support'`)
	page := s.SignIn("support").Get("/chain?order=1").Want(http.StatusOK, "1 cancellation not accepted", "Bogotá is closed", "We couldn't find that order")
	if strings.Contains(page.Body, "P-000001") {
		t.Error("another country's order is shown")
	}
}
