package handlers_test

import (
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"surtido/handlers/handlerstest"
	"surtido/store/model"
	"surtido/store/storetest"
	"surtido/web"
)

// The routes that need no session. A new one must be named here on purpose.
var publicRoutes = []string{
	"GET /healthz", "GET /readyz", "GET /static/", "GET /api/v1/openapi.json",
	"GET /login", "POST /login", "POST /login/demo", "POST /logout", "POST /language",
	"POST /login/challenge", "POST /login/renewal", "POST /login/second-factor", "GET /enrol", "POST /enrol", "POST /enrol/password",
	"POST /login/inherited", "GET /service-worker.js", "GET /offline", "GET /offline/standing",
}

// Who holds each permission besides admin, written apart from the model so that a slip in either shows.
var holders = map[model.Permission]string{
	model.OwnAccount:        "vendor shopkeeper viewer warehouse support manager security",
	model.ReadOrders:        "vendor shopkeeper viewer warehouse support manager security",
	model.ReadCatalog:       "vendor shopkeeper viewer warehouse support manager",
	model.BrowseCatalog:     "viewer warehouse support manager",
	model.ReadStock:         "vendor shopkeeper viewer warehouse support manager",
	model.WriteOrders:       "vendor shopkeeper manager",
	model.WriteStock:        "warehouse",
	model.ReadWarehouse:     "viewer warehouse support manager",
	model.ShipOrders:        "warehouse",
	model.WriteCatalog:      "manager",
	model.UseFiles:          "viewer warehouse support manager",
	model.WorkInbox:         "support",
	model.ReadChain:         "support",
	model.ReadReports:       "vendor manager",
	model.Reconcile:         "manager",
	model.InviteShopkeepers: "vendor manager",
	model.ManageCampaigns:   "manager",
	model.SettlePrizes:      "warehouse manager",
	model.RecordVisits:      "vendor",
	model.GetNotices:        "shopkeeper",
	model.ReadCredit:        "vendor shopkeeper manager",
	model.TakePayments:      "vendor manager",
	model.ManageSecurity:    "security",
	model.ManageUsers:       "",
	model.ManageSettings:    "",
}

var wildcard = regexp.MustCompile(`\{[^}]*\}`)

// requestFor names real things where it can: order 1, shop T1, product A in warehouse LIM.
func requestFor(route web.Route) (method, path string) {
	method, path, _ = strings.Cut(route.Pattern(), " ")
	path = strings.NewReplacer("{$}", "", "{shop}", "T1", "{code}", "T1", "{sku}", "A", "{warehouse}", "LIM").Replace(path)
	return method, wildcard.ReplaceAllString(path, "1")
}

func visit(client *handlerstest.Client, route web.Route) (status int, redirect string) {
	method, path := requestFor(route)
	if route.Kind() == web.KindSocket {
		_, status = client.Dial(path)
		return status, ""
	}
	answer := client.Do(method, path, nil)
	return answer.Status, answer.Redirect()
}

func TestEveryRouteDeclaresWhatItNeeds(t *testing.T) {
	t.Parallel()
	var public []string
	for _, route := range handlerstest.Start(t).Gateway.Routes() {
		method, _ := requestFor(route)
		_, known := holders[route.Permission()]
		switch {
		case route.Permission() == web.Public:
			public = append(public, route.Pattern())
		case !known:
			t.Errorf("%s needs %q, and nobody is known to hold that", route.Pattern(), route.Permission())
		case method != http.MethodGet && strings.HasSuffix(string(route.Permission()), ".read"):
			t.Errorf("%s changes something with a permission to read", route.Pattern())
		}
	}
	if slices.Sort(public); !slices.Equal(public, slices.Sorted(slices.Values(publicRoutes))) {
		t.Errorf("the public routes are %q", public)
	}
}

func TestEveryRouteAdmitsOnlyItsRoles(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	s.Place(s.As("vendor"), "T1", storetest.Units("A", 1))
	for _, role := range model.Roles {
		browser := s.SignIn(string(role))
		var program *handlerstest.Client
		if role.IsStaff() {
			program = s.WithToken(string(role))
		}
		for _, route := range s.Gateway.Routes() {
			if route.Permission() == web.Public {
				continue
			}
			clients := []*handlerstest.Client{browser, browser.HTMX()}
			if program != nil && route.Kind() == web.KindAPI {
				clients = append(clients, program)
			}
			allowed := role == model.RoleAdmin || slices.Contains(strings.Fields(holders[route.Permission()]), string(role))
			for _, client := range clients {
				status, redirect := visit(client, route)
				if (status != http.StatusForbidden) != allowed || status == http.StatusUnauthorized || status >= 500 || strings.HasPrefix(redirect, web.SignInPath) {
					t.Errorf("%s as %s: %d %s (allowed: %v)", route.Pattern(), role, status, redirect, allowed)
				}
			}
		}
	}
}

func TestEveryRouteRefusesWhoeverHasNoLiveSession(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	signedOut, token := s.SignIn("admin"), s.WithToken("admin")
	signedOut.Post("/logout").Want(http.StatusSeeOther)
	for _, route := range s.Gateway.Routes() {
		clients := map[string]*handlerstest.Client{
			"nobody": s.Anonymous(), "signed out": signedOut, "an unknown token": s.Anonymous().With("Authorization", "Bearer surtido_none"),
		}
		if route.Kind() != web.KindAPI {
			clients["a token, which is for the API alone"] = token
		}
		for name, client := range clients {
			status, redirect := visit(client, route)
			var right bool
			switch {
			case route.Permission() == web.Public:
				right = status < 500
			case route.Kind() == web.KindPage:
				right = status == http.StatusSeeOther && strings.HasPrefix(redirect, web.SignInPath)
			default:
				right = status == http.StatusUnauthorized
			}
			if !right {
				t.Errorf("%s as %s: %d %s", route.Pattern(), name, status, redirect)
			}
		}
	}
}

func TestEveryWriteAndSocketRefusesAnotherOrigin(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	admin := s.SignIn("admin")
	for _, route := range s.Gateway.Routes() {
		if method, _ := requestFor(route); method == http.MethodGet && route.Kind() != web.KindSocket {
			continue
		}
		elsewhere := admin.With("Origin", "https://other.test")
		for _, client := range []*handlerstest.Client{elsewhere, elsewhere.With("Sec-Fetch-Site", "same-site")} {
			if status, _ := visit(client, route); status != http.StatusForbidden {
				t.Errorf("%s: %d", route.Pattern(), status)
			}
		}
	}
	admin.With("Origin", s.Origin).Post("/language").Want(http.StatusSeeOther)
}
