package handlers_test

import (
	"fmt"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"surtido/handlers/handlerstest"
	"surtido/store/accounts"
	"surtido/views/users"
)

var (
	shownCode  = regexp.MustCompile(`data-code>([^<]+)<`)
	shownToken = regexp.MustCompile(`id="new-token"[^>]*>([^<]+)<`)
	userLinks  = regexp.MustCompile(`href="/users/\d+"`)
)

func userPath(site *handlerstest.Server, login string) string {
	return users.Path(site.Number(`SELECT id FROM users WHERE login = $1`, login))
}

func shown(t *testing.T, secret *regexp.Regexp, page handlerstest.Answer) string {
	t.Helper()
	match := secret.FindStringSubmatch(page.Want(http.StatusOK).Body)
	if match == nil {
		t.Fatalf("the page has no %s", secret)
	}
	return match[1]
}

func TestAddingAUserKeepsWhatWasTypedAndReplacesNobody(t *testing.T) {
	t.Parallel()
	site := handlerstest.Start(t)
	admin := site.SignIn("admin")
	admin.Post("/users", "login", " VENDOR ", "name", "Typed Name", "role", "admin").Want(http.StatusConflict, "already a user", "Typed Name")
	admin.Post("/users", "login", "ana", "name", "Ana", "role", "shopkeeper").Want(http.StatusUnprocessableEntity, "needs a shop")
	admin.Post("/users", "login", "ana", "name", "Ana", "role", "system").Want(http.StatusUnprocessableEntity, "isn't a role")
	admin.Post("/users", "login", "a\x00", "name", "\xff", "role", "vendor").Want(http.StatusUnprocessableEntity, "aren't text")
	page := admin.Post("/users", "login", "ana", "name", "Ana Núñez", "role", "vendor", "country", "PE").Want(http.StatusSeeOther).Redirect()
	admin.Get(page).Want(http.StatusOK, "No password yet")
	admin.Get("/users?q=NUNEZ+ana&role=vendor&state=pending&country=PE").Want(http.StatusOK, page)
	admin.Get("/users?q=%00&role=%ff&state=%00&country=%00&after=99999999999").Want(http.StatusOK, "No user matches")
	admin.Get("/users/99999999999").Want(http.StatusNotFound)

	code := shown(t, shownCode, admin.Post(page+"/code"))
	site.Anonymous().Post("/enrol", "code", code).Want(http.StatusOK, "Ana Núñez")
}

func TestAStaleEditOfAUserShowsTheFreshState(t *testing.T) {
	t.Parallel()
	site := handlerstest.Start(t)
	admin, viewer, page := site.SignIn("admin"), site.SignIn("viewer"), userPath(site, "viewer")
	admin.Post(page, "version", "1", "name", "Kept Name", "role", "viewer", "shop", "T1").Want(http.StatusUnprocessableEntity, "Kept Name")
	admin.Post(page, "version", "1", "name", "First", "role", "support").Want(http.StatusSeeOther)
	viewer.Get("/orders").Want(http.StatusSeeOther)
	for _, version := range []string{"1", "0", ""} {
		stale := admin.Post(page, "version", version, "name", "Overwriter", "role", "admin")
		if strings.Contains(stale.Want(http.StatusConflict, `value="First"`, `name="version" value="2"`).Body, "Overwriter") {
			t.Errorf("version %q: the form holds the stale edit", version)
		}
	}
}

func TestDisablingEndsAccessButSparesTheLastAdmin(t *testing.T) {
	t.Parallel()
	site := handlerstest.Start(t)
	admin, vendor := site.SignIn("admin"), site.SignIn("vendor")
	admin.Post(userPath(site, "admin")+"/disable").Want(http.StatusConflict, "last administrator")
	admin.Post(userPath(site, "admin"), "version", "1", "name", "Admin", "role", "viewer").Want(http.StatusConflict, "last administrator")

	page := userPath(site, "vendor")
	admin.Post(page + "/disable").Want(http.StatusSeeOther)
	admin.Post(page+"/code").Want(http.StatusConflict, "disabled")
	admin.Post(page + "/enable").Want(http.StatusSeeOther)
	vendor.Get("/orders").Want(http.StatusSeeOther)
	site.SignIn("vendor").Get("/orders").Want(http.StatusOK)
}

func TestATokenIsShownOnceAndWorksUntilRevoked(t *testing.T) {
	t.Parallel()
	site := handlerstest.Start(t)
	admin, manager, page := site.SignIn("admin"), site.SignIn("manager"), userPath(site, "manager")
	admin.Post(userPath(site, "vendor")+"/tokens", "label", "x").Want(http.StatusUnprocessableEntity)
	secret := shown(t, shownToken, admin.Post(page+"/tokens", "label", "The ERP"))
	if strings.Contains(admin.Get(page).Want(http.StatusOK, "The ERP").Body, secret) {
		t.Error("the secret is shown again")
	}
	program := site.Anonymous().With("Authorization", "Bearer "+secret)
	revoke := fmt.Sprintf("/tokens/%d/revoke", site.Number(`SELECT id FROM sessions WHERE label = 'The ERP'`))
	admin.Post(userPath(site, "viewer") + revoke).Want(http.StatusNotFound)
	admin.Post(fmt.Sprintf("%s/tokens/%d/revoke", page, manager.Actor.SessionID)).Want(http.StatusNotFound)
	program.Get("/api/v1/products").Want(http.StatusOK)
	for range 2 {
		admin.Post(page + revoke).Want(http.StatusSeeOther)
	}
	program.Get("/api/v1/products").Want(http.StatusUnauthorized)
	manager.Get("/orders").Want(http.StatusOK)
}

func TestNobodyGivesMoreAccessThanTheyHave(t *testing.T) {
	t.Parallel()
	site := handlerstest.Start(t)
	security := site.SignIn("security")
	security.Post(userPath(site, "admin") + "/code").Want(http.StatusForbidden)
	security.Post("/users/codes", "role", "admin").Want(http.StatusForbidden)
	if page := security.Get(userPath(site, "admin")).Want(http.StatusOK); strings.Contains(page.Body, `action="/users`) {
		t.Error("security is offered a change to an administrator")
	}
	shown(t, shownCode, security.Post(userPath(site, "vendor")+"/code"))

	site.Exec(`UPDATE users SET country = CASE login WHEN 'other' THEN 'CO' ELSE 'PE' END WHERE login IN ('admin', 'vendor', 'other')`)
	admin := site.SignIn("admin")
	for _, page := range []string{userPath(site, "other"), userPath(site, "manager")} {
		admin.Get(page).Want(http.StatusNotFound)
		for _, action := range []string{"", "/disable", "/code", "/tokens", "/second-factor/reset"} {
			admin.Post(page+action, "version", "1", "name", "x", "role", "admin", "country", "PE").Want(http.StatusNotFound)
		}
	}
	admin.Get("/users?country=CO").Want(http.StatusOK, "No user matches")
	admin.Post("/users/codes", "role", "vendor", "country", "CO").Want(http.StatusConflict)
	// While the vendor also has a shop in Colombia, their code would lead its issuer there.
	admin.Post("/users/codes", "role", "vendor").Want(http.StatusForbidden)
	site.Exec(`UPDATE shops SET vendor_id = (SELECT id FROM users WHERE login = 'other') WHERE key = 'T3'`)
	admin.Post("/users/codes", "role", "vendor").Want(http.StatusOK, "1 code")
	admin.Post("/users", "login", "world", "name", "World", "role", "admin").Want(http.StatusForbidden)
	admin.Post(userPath(site, "admin"), "version", "1", "name", "Admin", "role", "admin").Want(http.StatusForbidden)
}

func TestASheetHasACodeForEachVendorWithoutAPassword(t *testing.T) {
	t.Parallel()
	site := handlerstest.Start(t)
	const imported = 120
	site.Exec(`UPDATE users SET password_hash = 'set'`)
	site.Exec(`INSERT INTO users (login, key, name, role) SELECT 'v' || n, 'V' || n, 'Same Name', 'vendor' FROM generate_series(1, $1::int) n`, imported)
	admin := site.SignIn("admin")
	sheet := admin.Post("/users/codes", "role", "vendor").Want(http.StatusOK)
	codes := shownCode.FindAllStringSubmatch(sheet.Body, -1)
	if len(codes) != imported {
		t.Fatalf("the sheet has %d codes", len(codes))
	}
	site.Anonymous().Post("/enrol", "code", codes[imported-1][1]).Want(http.StatusOK, "Same Name")

	listed := map[string]bool{}
	for next := []string{"", "/users?state=pending"}; next != nil; {
		page := admin.Get(html.UnescapeString(next[1])).Body
		for _, link := range userLinks.FindAllString(page, -1) {
			listed[link] = true
		}
		next = nextLink.FindStringSubmatch(page)
	}
	if len(listed) != imported {
		t.Errorf("the pages list %d users", len(listed))
	}
}

func TestAVendorInvitesAndResetsOnlyTheirOwnShopkeepers(t *testing.T) {
	t.Parallel()
	site := handlerstest.Start(t)
	vendor, other, page := site.SignIn("vendor"), site.SignIn("other"), shopPath(site, "T1")+"/shopkeepers"
	vendor.Post(page, "name", " ", "phone", "555 0101").Want(http.StatusUnprocessableEntity, "555 0101")
	for range 2 {
		vendor.Post(page, "key", "one-form", "name", "Rosa", "role", "admin").Want(http.StatusOK, "T1.1")
	}
	if n := site.Number(`SELECT count(*) FROM users WHERE name = 'Rosa' AND role = 'shopkeeper' AND country = 'PE'`); n != 1 {
		t.Fatalf("one form made %d shopkeepers", n)
	}
	shown(t, shownCode, vendor.Post(page+"/code", "login", "shopkeeper"))
	vendor.Post(page+"/code", "login", "admin").Want(http.StatusNotFound)

	other.Get(page).Want(http.StatusNotFound)
	other.Post(page, "name", "Intruder").Want(http.StatusNotFound)
	other.Post(shopPath(site, "T2")+"/shopkeepers/code", "login", "shopkeeper").Want(http.StatusNotFound)

	manager := site.SignIn("manager")
	for range accounts.MaxShopkeepers - 2 {
		manager.Post(page, "name", "Helper").Want(http.StatusOK)
	}
	manager.Post(page, "name", "Helper").Want(http.StatusConflict, "up to 10")

	site.Exec(`UPDATE sessions SET trust = 'flagged' WHERE id = $1`, vendor.Actor.SessionID)
	vendor.Post(shopPath(site, "T3")+"/shopkeepers", "name", "Intruder").Want(http.StatusForbidden)
	if site.Number(`SELECT count(*) FROM users WHERE name = 'Intruder'`) != 0 {
		t.Error("a refused invitation added a user")
	}
}
