package handlers_test

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"surtido/handlers/handlerstest"
	"surtido/store/model"
	"surtido/store/storetest"
)

// writeImproperly lowers a role behind an open session, which then orders. It returns the journal entry.
func writeImproperly(s *handlerstest.Server, session model.Actor, shop string) int64 {
	s.Exec(`UPDATE users SET role = 'viewer' WHERE id = $1`, session.ID)
	order := s.Place(session, shop, storetest.Units("A", 3))
	s.Run(s.Security.Judge)
	s.Run(s.Security.React)
	return order.JournalID
}

func TestAnImproperWriteClosesItsUsersSocketsAndShowsOnEveryConsole(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	vendor, guard := s.SignIn("vendor"), s.SignIn("security")
	order := s.Place(vendor.Actor, "T1", storetest.Units("B", 1))
	following := vendor.Watch(fmt.Sprintf("/orders/%d/live", order.ID))
	console := guard.Watch("/security/live")
	console.Until("No alerts")

	writeImproperly(s, vendor.Actor, "T1")
	console.Until("Undone")
	if code := following.Closed(); code != websocket.ClosePolicyViolation {
		t.Errorf("the vendor's socket closed with %d", code)
	}
	// A console that was away gets the same on connecting.
	guard.Watch("/security/live").Until(`id="alert-1"`)
	guard.Get("/security/alerts/1").Want(http.StatusOK, "orders.write", "Sessions cut", "User blocked", "Write undone", order.Number())
}

func TestARefusedConsoleActionShowsTheFreshStateAndKeepsTheNote(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	writeImproperly(s, s.As("vendor"), "T1")
	const page = "/security/alerts/1"
	s.SignIn("admin").Post(page, "do", "intruder", "note", "<b>Confirmado</b>").Want(http.StatusSeeOther)

	guard := s.SignIn("security")
	answer := guard.Post(page, "do", "legitimate", "seen", "1", "note", "Era él").Want(http.StatusConflict, "already resolved", "<b>Confirmado</b>", "Era él")
	if strings.Contains(answer.Body, "<b>") {
		t.Error("a note became markup")
	}
	guard.Post(page, "do", "note", "note", "\x00\xff").Want(http.StatusUnprocessableEntity)
	guard.Post(page, "do", "dance").Want(http.StatusUnprocessableEntity)
	guard.Post(page, "do", "retry").Want(http.StatusNotFound)
	guard.Post("/security/blocked", "do", "unblock", "login", "vendor").Want(http.StatusSeeOther)
	guard.Get("/security/blocked").Want(http.StatusOK, "Nobody is blocked")
}

func TestNoInputBreaksAConsolePage(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	guard := s.SignIn("security")
	entry := writeImproperly(s, s.As("vendor"), "T1")
	for _, path := range []string{
		"", "/alerts/1", "/sessions", "/sessions/1", "/blocked", "/devices", "/sign-ins", "/journal", fmt.Sprint("/journal/", entry), "/journal/1", "/journal/export",
	} {
		guard.Get("/security" + path).Want(http.StatusOK)
		for _, name := range strings.Fields("user kind show before operation subject from to") {
			for _, value := range []string{"\x00\xff?%", "0000-01-01", "9223372036854775807"} {
				if answer := guard.Get("/security" + path + "?" + url.Values{name: {value}}.Encode()); answer.Status >= http.StatusInternalServerError {
					t.Errorf("%s with %s=%q gives %d", path, name, value, answer.Status)
				}
			}
		}
	}
	for _, path := range []string{"/alerts/99", "/alerts/x", "/sessions/99", "/journal/99999"} {
		guard.Get("/security" + path).Want(http.StatusNotFound)
	}
}

func TestTheJournalsExportKeepsItsFiltersAndMakesNoFormula(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	s.Exec(`UPDATE users SET login = '=1+1' WHERE login = 'vendor'`)
	s.Place(s.As("other"), "T2", storetest.Units("A", 1))
	writeImproperly(s, s.As("=1+1"), "T1")

	file := s.SignIn("security").Get("/security/journal/export?format=csv&show=improper").Want(http.StatusOK, "'=1+1", "order.place", "Undone").Body
	if lines := strings.Count(file, "\n"); lines != 2 {
		t.Errorf("the file has %d lines:\n%s", lines, file)
	}
}
