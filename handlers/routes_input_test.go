package handlers_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"surtido/handlers/handlerstest"
	"surtido/store/storetest"
	"surtido/web"
)

const (
	unstorable = "\x00\xff?%"
	largestID  = "9223372036854775807"

	textFields = `action address assignee barcode category cause code country current day department do from key kind label login name next note
		number only operation password period phone q reason reference role shop show sku stage state status subject tax_id time_zone
		to token user vendor view warehouse`
	numberFields = `after amends before cases credit_limit id minutes order outage pass price seen tax_rate terms_days through
		units units_per_case version visit_order`
)

func fillAll(fields, value string) string {
	form := url.Values{}
	for name := range strings.FieldsSeq(fields) {
		form.Set(name, value)
	}
	return form.Encode()
}

func TestNoAddressOrFormBreaksARoute(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	s.Place(s.As("vendor"), "T1", storetest.Units("A", 1))
	admin := s.SignIn("admin").With("Content-Type", "application/x-www-form-urlencoded")
	for _, route := range s.Gateway.Routes() {
		if route.Kind() == web.KindSocket || route.Pattern() == "POST /logout" {
			continue
		}
		method, pattern, _ := strings.Cut(strings.TrimSuffix(route.Pattern(), "{$}"), " ")
		try := func(id, form string) {
			path := wildcard.ReplaceAllLiteralString(pattern, url.PathEscape(id)) + "?" + form
			if method == http.MethodGet {
				form = ""
			}
			if status := admin.Do(method, path, strings.NewReader(form)).Status; status >= http.StatusInternalServerError {
				t.Errorf("%s %.150s gives %d", method, path, status)
			}
		}
		try(largestID, "")
		try(unstorable, "")
		try("1", fillAll(textFields, unstorable)+"&version=1")
		try("1", fillAll(numberFields, largestID))
		try("1", fillAll("after", unstorable))
	}
	admin.Get("/users").Want(http.StatusOK) // Its session lasted.
}
