package handlers_test

import (
	"net/http"
	"strings"
	"testing"

	"surtido/handlers/handlerstest"
	"surtido/store/storetest"
)

func TestListsExportWhatTheirViewerSees(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	s.Refuse(2)
	s.Place(s.As("admin"), "T3", storetest.Units("A", 1))
	s.Exec(`INSERT INTO users (login, key, name, role, country, blocked_at)
		SELECT 'v' || i, 'V' || i, 'Vendor', 'vendor', 'PE', now() FROM generate_series(1, 230) i`)
	s.Exec(`UPDATE users SET country = 'CO' WHERE login IN ('support', 'security')`)
	admin, support, security := s.SignIn("admin"), s.SignIn("support"), s.SignIn("security")
	for _, test := range []struct {
		viewer       *handlerstest.Client
		list, filter string
		text         string
		want         int
	}{
		{admin, "/orders", "", "P-00000", 3},
		{admin, "/orders", "shop=T3", "P-00000", 1},
		{support, "/orders", "", "P-00000", 1},
		{admin, "/inbox", "", "P-00000", 2},
		{support, "/inbox", "", "P-00000", 0},
		{admin, "/users", "after=3", "Vendor,vendor,PE", 230},
		{security, "/users", "", "Vendor,vendor,PE", 0},
		{admin, "/security/blocked", "", "Vendor", 230},
		{security, "/security/blocked", "", "Vendor", 0},
		{admin, "/security/sessions", "user=support", ",support,", 1},
		{admin, "/security", "", "Severity", 1},
		{admin, "/security/devices", "", "Trusted by", 1},
		{admin, "/security/sign-ins", "", "Reason", 1},
	} {
		path := test.list + "/export?" + test.filter
		test.viewer.Get(test.list).Want(http.StatusOK, test.list+"/export?format=csv")
		test.viewer.Get(path).Want(http.StatusOK, "xl/workbook.xml")
		if body := test.viewer.Get(path + "&format=csv").Want(http.StatusOK).Body; strings.Count(body, test.text) != test.want {
			t.Errorf("%s: want %q %d times in %.400s", path, test.text, test.want, body)
		}
	}
	support.Get("/security/sessions/export").Want(http.StatusForbidden)
}
