package handlers_test

import (
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"surtido/handlers/handlerstest"
	"surtido/store/model"
	"surtido/store/storetest"
	"surtido/views/selling"
)

var (
	inputTag   = regexp.MustCompile(`<input[^>]* name="(\w+)"(?: value="([^"]*)")?`)
	nextLink   = regexp.MustCompile(`href="([^"]+)" rel="next"`)
	orderLinks = regexp.MustCompile(`href="/orders/\d+"`)
)

func shopPath(site *handlerstest.Server, code string) string {
	return selling.ShopPath(site.Number(`SELECT id FROM shops WHERE key = $1`, code))
}

// formOf returns the names and values that a browser would post from a page.
func formOf(page handlerstest.Answer) (fields []string) {
	for _, match := range inputTag.FindAllStringSubmatch(page.Body, -1) {
		fields = append(fields, match[1], html.UnescapeString(match[2]))
	}
	return fields
}

func wantOrders(t *testing.T, site *handlerstest.Server, want int64) {
	t.Helper()
	if got := site.Number(`SELECT count(*) FROM orders`); got != want {
		t.Fatalf("there are %d orders, want %d", got, want)
	}
}

func TestManyTapsOnConfirmShowOneOrder(t *testing.T) {
	t.Parallel()
	site := handlerstest.Start(t)
	vendor, cart := site.SignIn("vendor").HTMX(), shopPath(site, "T1")+"/cart"
	vendor.Post(cart+"/lines", "sku", "B", "cases", "2", "units", " 1 ").Want(http.StatusOK, "106.20", "16.20")
	form := formOf(vendor.Get(cart))

	pages := make([]string, 6)
	var taps sync.WaitGroup
	for i := range pages {
		taps.Go(func() { pages[i] = vendor.Post(cart+"/confirm", form...).Redirect() })
	}
	taps.Wait()
	for _, page := range pages {
		vendor.Get(page).Want(http.StatusOK, "2 cases + 1 unit", "106.20")
	}
	wantOrders(t, site, 1)
	vendor.Get(cart).Want(http.StatusOK, "The cart is empty")
}

func TestBadLinesAreExplainedAndChangeNothing(t *testing.T) {
	t.Parallel()
	site := handlerstest.Start(t)
	vendor, cart := site.SignIn("vendor").HTMX(), shopPath(site, "T1")+"/cart"
	vendor.Post(cart+"/lines", "sku", "B", "units", "3").Want(http.StatusOK)
	before := formOf(vendor.Get(cart))
	token := before[1]

	for _, bad := range []struct{ sku, cases, units, want string }{
		{"B", "", "-1", "is not a quantity"},
		{"B", "1.250", "", "is not a quantity"},
		{"B", "", "\x00\xff", "is not a quantity"},
		{"B", "", "99999999999999999999", "is not a quantity"},
		{"B", "9223372036854775807", "1", "the quantity must be"},
		{"B", "250001", "", "the quantity must be"},
		{"nope\x00", "", "1", "no such product"},
		{"", "", "1", "no such product"},
	} {
		fields := []string{"sku", bad.sku, "cases", bad.cases, "units", bad.units, "terms", "1000/1800/4/0", "token", token}
		vendor.Post(cart+"/lines", fields...).Want(http.StatusUnprocessableEntity, bad.want)
		vendor.Post(cart+"/confirm", fields...).Want(http.StatusUnprocessableEntity, bad.want)
	}
	for _, form := range [][]string{
		{},
		{"token", token},
		{"token", token, "sku", "B"},
		{"token", token, "sku", "B", "cases", "", "units", "3", "terms", "free"},
	} {
		vendor.Post(cart+"/confirm", form...).Want(http.StatusUnprocessableEntity)
	}
	vendor.Post(cart+"/confirm", "token", "\x00\xff", "sku", "B", "cases", "", "units", "9", "terms", "1000/1800/4/0").Want(http.StatusConflict)
	vendor.Post(cart+"/confirm", "token", token, "sku", "B", "cases", "", "units", "3", "terms", "1/1800/4/0").Want(http.StatusConflict, "I accept")

	wantOrders(t, site, 0)
	if !slices.Equal(formOf(vendor.Get(cart)), before) {
		t.Error("the cart changed")
	}
}

func TestOddAddressesAreAnsweredCalmly(t *testing.T) {
	t.Parallel()
	site := handlerstest.Start(t)
	shop := shopPath(site, "T1")
	for _, login := range []string{"vendor", "manager"} {
		client := site.SignIn(login)
		client.Get("/shops?q=%00%ff&after=%00").Want(http.StatusOK, "No shop matches")
		client.Get(shop+"?q=%00%ff&category=%00&after=%ff").Want(http.StatusOK, "No product matches")
		client.Get("/orders?q=%00&shop=%ff&warehouse=%00&status=%00").Want(http.StatusOK, "No order matches")
		client.Get("/orders?after=x").Want(http.StatusUnprocessableEntity)
		for _, path := range []string{"/shops/x", "/shops/0/cart", shop + "?amends=x", shop + "/cart?amends=7", "/orders/99999999999999999999"} {
			client.Get(path).Want(http.StatusNotFound)
		}
	}
}

func TestAnothersShopAndOrderAreNotFound(t *testing.T) {
	t.Parallel()
	site := handlerstest.Start(t)
	theirs := site.Place(site.As("other"), "T2", storetest.Units("A", 1))
	shop, order := shopPath(site, "T2"), selling.OrderPath(theirs.ID)
	amendment := shopPath(site, "T1") + "/cart?amends=" + strings.TrimPrefix(order, "/orders/")
	for _, login := range []string{"vendor", "shopkeeper"} {
		client := site.SignIn(login)
		for _, path := range []string{shop, shop + "/cart", order, amendment} {
			client.Get(path).Want(http.StatusNotFound)
		}
		for _, path := range []string{shop + "/cart/lines", shop + "/cart/clear", shop + "/cart/confirm", order + "/repeat", order + "/amend", order + "/cancel"} {
			client.Post(path, "sku", "A", "units", "1").Want(http.StatusNotFound)
		}
		if _, status := client.Dial(order + "/live"); status != http.StatusNotFound {
			t.Errorf("%s's socket got %d", login, status)
		}
		for _, path := range []string{"/shops", "/shops?q=sol", "/orders", "/orders?shop=T2", "/orders?q=" + theirs.Number()} {
			if strings.Contains(client.Get(path).Body, theirs.ShopName) || strings.Contains(client.Get(path).Body, order+`"`) {
				t.Errorf("%s sees it at %s", login, path)
			}
		}
	}
	if status := site.Order(theirs.ID).Status(); status != model.StatusPreparing {
		t.Errorf("the order is %s", status)
	}
}

func TestAnOrdersPageFollowsItAndKeepsTroubleForStaff(t *testing.T) {
	t.Parallel()
	site := handlerstest.Start(t)
	vendor, viewer := site.SignIn("vendor"), site.SignIn("viewer")
	order := selling.OrderPath(site.Place(vendor.Actor, "T1", storetest.Units("A", 2)).ID)
	socket := vendor.Watch(order + "/live")
	socket.Until("Being prepared")
	site.Drain()
	if state := socket.Until("Ready to ship"); strings.Contains(state, "Timeline") {
		t.Error("a vendor sees the timeline")
	}
	if page := viewer.Get(order).Want(http.StatusOK, "Stage finished · Invoicing", "PEN"); strings.Contains(page.Body, `action="/orders`) {
		t.Error("a viewer is offered a write")
	}

	vendor.Post(order+"/cancel", "reason", "a\x00").Want(http.StatusUnprocessableEntity)
	vendor.Post(order+"/cancel", "reason", "<b>closed</b>").Want(http.StatusSeeOther)
	socket.Until("Credit note")
	vendor.Post(order+"/amend").Want(http.StatusConflict, "already been cancelled")
	if strings.Contains(viewer.Get(order).Want(http.StatusOK, "<b>closed</b>").Body, "<b>") {
		t.Error("a reason became markup")
	}
}

func TestPagesOfOrdersKeepTheirFilterAndMissNothing(t *testing.T) {
	t.Parallel()
	site := handlerstest.Start(t)
	vendor := site.SignIn("vendor")
	site.Place(vendor.Actor, "T3", storetest.Units("A", 1))
	const placed = 30
	for range placed {
		site.Place(vendor.Actor, "T1", storetest.Units("A", 1))
	}
	first := vendor.Get("/orders?shop=t1").Body
	next := nextLink.FindStringSubmatch(first)
	if next == nil {
		t.Fatal("there is no second page")
	}
	links := orderLinks.FindAllString(first+vendor.Get(html.UnescapeString(next[1])).Body, -1)
	seen := map[string]bool{}
	for _, link := range links {
		seen[link] = true
	}
	if len(links) != placed || len(seen) != placed {
		t.Errorf("the pages link to %d orders, %d of them different", len(links), len(seen))
	}
}

func TestTheLargestCartCanBeConfirmed(t *testing.T) {
	t.Parallel()
	site := handlerstest.Start(t)
	vendor, cart := site.SignIn("vendor").HTMX(), shopPath(site, "T1")+"/cart"
	vendor.Post(cart+"/lines", "sku", "A", "units", "1").Want(http.StatusOK)
	site.Exec(`
		WITH added AS (INSERT INTO products (sku, key, name) SELECT 'X' || n, 'X' || n, 'Extra ' || n FROM generate_series(2, $1::int) n RETURNING id),
		priced AS (INSERT INTO prices (product_id, country, price) SELECT id, 'PE', 100 FROM added)
		INSERT INTO cart_lines (cart_id, product_id, cases, units) SELECT carts.id, added.id, 0, 1 FROM carts, added`, model.MaxLines)
	vendor.Post(cart+"/confirm", formOf(vendor.Get(cart))...).Want(http.StatusConflict, "There isn't enough stock", "Extra 2000 (X2000)")
}
