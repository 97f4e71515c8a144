package handlers_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"surtido/handlers/handlerstest"
	"surtido/web"
)

func TestTheBenchmarkTimesEveryPage(t *testing.T) {
	t.Parallel()
	wantRoutesListed(t, "../bench/pages.txt", `(?m)^ *\w+ (?:GET|PART) (/[^?\s]*)`, "[untimed]", func(kind web.Kind) bool { return kind != web.KindSocket })
}

// wantRoutesListed holds a file's addresses against the GET routes of the wanted kinds. Below the heading, it lists patterns to excuse.
func wantRoutesListed(t *testing.T, file, addresses, heading string, wanted func(web.Kind) bool) {
	t.Helper()
	script, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	requests, excuses, _ := strings.Cut(string(script), heading)
	routes, mux := handlerstest.Start(t).Gateway.Routes(), http.NewServeMux()
	for _, route := range routes {
		mux.Handle(route.Pattern(), http.NotFoundHandler())
	}
	listed := map[string]bool{}
	for _, request := range regexp.MustCompile(addresses).FindAllStringSubmatch(requests, -1) {
		_, pattern := mux.Handler(httptest.NewRequestWithContext(t.Context(), http.MethodGet, request[1], nil))
		if listed[pattern] = true; pattern == "" {
			t.Errorf("%s asks for %s, which is no route", file, request[1])
		}
	}
	for _, route := range routes {
		address, isPage := strings.CutPrefix(route.Pattern(), "GET ")
		excused := slices.ContainsFunc(strings.Split(excuses, "\n"), func(line string) bool {
			matched, _ := path.Match(line, address)
			return matched
		})
		if isPage && wanted(route.Kind()) && !listed[route.Pattern()] && !excused {
			t.Errorf("%s is not in %s", route.Pattern(), file)
		}
	}
}
