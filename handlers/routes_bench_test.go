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
	script, err := os.ReadFile("../bench/pages.txt")
	if err != nil {
		t.Fatal(err)
	}
	requests, untimed, _ := strings.Cut(string(script), "[untimed]")
	routes, mux := handlerstest.Start(t).Gateway.Routes(), http.NewServeMux()
	for _, route := range routes {
		mux.Handle(route.Pattern(), http.NotFoundHandler())
	}
	timed := map[string]bool{}
	for _, request := range regexp.MustCompile(`(?m)^ *\w+ (?:GET|PART) (/[^?\s]*)`).FindAllStringSubmatch(requests, -1) {
		_, pattern := mux.Handler(httptest.NewRequestWithContext(t.Context(), http.MethodGet, request[1], nil))
		if timed[pattern] = true; pattern == "" {
			t.Errorf("bench/pages.txt asks for %s, which is no route", request[1])
		}
	}
	for _, route := range routes {
		address, isPage := strings.CutPrefix(route.Pattern(), "GET ")
		excused := slices.ContainsFunc(strings.Split(untimed, "\n"), func(line string) bool {
			matched, _ := path.Match(line, address)
			return matched
		})
		if isPage && route.Kind() != web.KindSocket && !timed[route.Pattern()] && !excused {
			t.Errorf("%s is not in bench/pages.txt", route.Pattern())
		}
	}
}
