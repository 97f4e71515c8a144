package handlers_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"surtido/handlers/handlerstest"
	"surtido/store/model"
	"surtido/store/storetest"
)

var (
	catalogControl = regexp.MustCompile(`<input [^>]*>|<select .*?</select>`)
	catalogValue   = regexp.MustCompile(`^<input[^>]* value="([^"]*)"|<option value="([^"]*)" selected`)
	catalogTick    = regexp.MustCompile(`type="(checkbox|radio)"`)
	catalogName    = regexp.MustCompile(` name="([^"]*)"`)
	catalogNext    = regexp.MustCompile(`href="([^"]*)" rel="next"`)
)

// filled is what a browser would send from a page's form, after these pairs of name and value were typed in it.
func filled(page handlerstest.Answer, typed ...string) (fields []string) {
	values := url.Values{}
	_, main, _ := strings.Cut(page.Body, "<main")
	for _, control := range catalogControl.FindAllString(main, -1) {
		value := catalogValue.FindStringSubmatch(control)
		if value != nil && (!catalogTick.MatchString(control) || strings.Contains(control, " checked")) {
			values.Add(catalogName.FindStringSubmatch(control)[1], html.UnescapeString(value[1]+value[2]))
		}
	}
	for pair := range slices.Chunk(typed, 2) {
		values.Set(pair[0], pair[1])
	}
	for name, all := range values {
		for _, value := range all {
			fields = append(fields, name, value)
		}
	}
	return fields
}

func edit(client *handlerstest.Client, path string, typed ...string) handlerstest.Answer {
	return client.Post(path, filled(client.Get(path).Want(http.StatusOK), typed...)...)
}

func englishManager(s *handlerstest.Server) *handlerstest.Client {
	return s.SignIn("manager").With("Accept-Language", "en")
}

func wantStored(t *testing.T, s *handlerstest.Server, sql, want string) {
	t.Helper()
	var got string
	s.Must(s.Pool.QueryRow(t.Context(), `SELECT coalesce(string_agg(r::text, ' '), '') FROM (`+sql+`) r`).Scan(&got))
	if got != want {
		t.Errorf("%s\n got %s\nwant %s", sql, got, want)
	}
}

func TestAShopKeepsEveryColumnAndSavingItAgainChangesNothing(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	manager := englishManager(s)
	added := manager.Post("/catalog/shops/new", "code", "007/a", "name", "<La 7>", "warehouse", "BOG", "vendor", "other", "tax_id", "800.197.268-5",
		"phone", "+57 1", "address", "Cra 7", "credit_limit", "1.250", "terms_days", "15", "blocked", "yes", "visit_days", "Monday",
		"visit_days", "Sunday", "visit_order", "3", "latitude", "4,609", "longitude", "-74.081").Want(http.StatusSeeOther)
	manager.Get(added.Redirect()).Want(http.StatusOK, "<La 7>", "COP 1.250,00", "check digit")
	s.Exec(`UPDATE users SET disabled = true WHERE login = 'other'`)
	edit(manager, "/catalog/shops/4").Want(http.StatusSeeOther)
	wantStored(t, s, `SELECT code, name, warehouse_id, vendor_id IS NULL, tax_id, phone, address, credit_limit, terms_days, blocked, visit_days,
		visit_order, latitude, longitude, version FROM shops WHERE id = 4`, `(007/a,"<La 7>",2,f,800.197.268-5,"+57 1","Cra 7",125000,15,t,3,3,4.609,-74.081,1)`)
	edit(manager, "/catalog/shops/4", "warehouse", "LIM").Want(http.StatusUnprocessableEntity, "not an amount in PEN")
}

func TestARealTaxIDIsAccepted(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	manager := englishManager(s)
	edit(manager, "/catalog/warehouses/new", "code", "UIO", "name", "Quito", "country", "EC").Want(http.StatusSeeOther)
	added := edit(manager, "/catalog/shops/new", "code", "Q1", "name", "Víveres", "warehouse", "UIO", "tax_id", "1793213150001").Want(http.StatusSeeOther)
	if page := manager.Get(added.Redirect()).Want(http.StatusOK, "1793213150001"); strings.Contains(page.Body, "all the same") {
		t.Error("it is doubted")
	}
	wantStored(t, s, `SELECT time_zone FROM warehouses WHERE code = 'UIO'`, `(America/Guayaquil)`)
}

func TestAStaleEditShowsBothValuesAndLosesNeither(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	manager := englishManager(s)
	for _, c := range []struct{ path, field, theirs, mine string }{
		{"/catalog/products/1", "name", "Arroz extra", "Arroz blanco"},
		{"/catalog/prices/1/PE", "price", "7.10", "8.20"},
		{"/catalog/prices/1/MX", "price", "7.10", "8.20"}, // Both found it with no price.
		{"/catalog/taxes/PE", "tax_rate", "17%", "21%"},
		{"/catalog/warehouses/1", "name", "Lima Sur", "Lima Norte"},
	} {
		old := manager.Get(c.path)
		edit(manager, c.path, c.field, c.theirs).Want(http.StatusSeeOther)
		stale := manager.Post(c.path, filled(old, c.field, c.mine)...).Want(http.StatusConflict, ">"+c.theirs+"</td>", ">"+c.mine, `value="`+c.mine+`"`)
		manager.Get(c.path).Want(http.StatusOK, `value="`+c.theirs+`"`)
		manager.Post(c.path, filled(old, c.field, c.mine, "version", "")...).Want(http.StatusConflict)
		manager.Post(c.path, filled(stale)...).Want(http.StatusSeeOther)
		manager.Get(c.path).Want(http.StatusOK, `value="`+c.mine+`"`)
	}

	const shop = "/catalog/shops/1"
	old := manager.Get(shop)
	edit(manager, shop, "phone", "111", "blocked", "yes").Want(http.StatusSeeOther)
	mistyped := manager.Post(shop, filled(old, "address", "Jr. Unión", "terms_days", "x")...).Want(http.StatusUnprocessableEntity, `value="x"`)
	stale := manager.Post(shop, filled(mistyped, "terms_days", "7")...).Want(http.StatusConflict)
	manager.Post(shop, filled(stale)...).Want(http.StatusSeeOther)
	wantStored(t, s, `SELECT phone, blocked, address, terms_days FROM shops WHERE id = 1`, `(111,t,"Jr. Unión",7)`)
}

func TestOfManyWhoAddOneCodeOneWins(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	manager := englishManager(s)
	statuses := make([]int, 6)
	var adding sync.WaitGroup
	for i := range statuses {
		adding.Go(func() { statuses[i] = edit(manager, "/catalog/products/new", "sku", "N", "name", fmt.Sprint(i)).Status })
	}
	adding.Wait()
	wantStored(t, s, `SELECT name, version FROM products WHERE sku = 'N'`, fmt.Sprintf("(%d,1)", slices.Index(statuses, http.StatusSeeOther)))
	for path, fields := range map[string][]string{"products": {"sku", " a "}, "warehouses": {"code", "lim", "country", "PE"}, "shops": {"code", "t1", "warehouse", "LIM"}} {
		edit(manager, "/catalog/"+path+"/new", append(fields, "name", "Twin", "version", "1")...).Want(http.StatusConflict, "already in use", `value="Twin"`)
	}
	wantStored(t, s, `SELECT name FROM (SELECT name FROM products UNION SELECT name FROM warehouses UNION SELECT name FROM shops) n WHERE name = 'Twin'`, "")
}

func TestPricesAndRatesReachNewOrdersOnly(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	manager := englishManager(s)
	before := s.Place(s.As("vendor"), "T3", storetest.Units("A", 1))
	edit(manager, "/catalog/taxes/CO", "tax_rate", "0,2").Want(http.StatusUnprocessableEntity, "fraction or a percentage")
	edit(manager, "/catalog/taxes/CO", "tax_rate", "101").Want(http.StatusUnprocessableEntity, "Standard rate must be between")
	edit(manager, "/catalog/taxes/CO", "tax_rate", "20").Want(http.StatusSeeOther)
	edit(manager, "/catalog/prices/1/CO", "price", "1.250").Want(http.StatusSeeOther)
	edit(manager, "/catalog/prices/2/CO", "tax_rate", "0").Want(http.StatusSeeOther)
	after := s.Place(s.As("vendor"), "T3", storetest.Units("A", 1), storetest.Units("B", 1))
	if before = s.Order(before.ID); before.Total() != 357_000 || after.Net != 1_325_000 || after.Tax != 25_000 {
		t.Errorf("the old order is %d; the new one %d + %d", before.Total(), after.Net, after.Tax)
	}
	manager.Get("/catalog/taxes").Want(http.StatusOK, "2 prices at the standard", "1 price at 0%")
	manager.Get("/catalog/taxes/export?format=csv").Want(http.StatusOK, "CO", "20")

	const price = "/catalog/prices/1/PE"
	old := manager.Get(price)
	manager.Post(price+"/withdraw", filled(old)...).Want(http.StatusSeeOther)
	manager.Get("/catalog/prices?country=PE&only=unpriced").Want(http.StatusOK, "Arroz")
	edit(manager, price, "price", "9").Want(http.StatusSeeOther)
	manager.Post(price, filled(old, "price", "1")...).Want(http.StatusConflict)
	manager.Post(price+"/withdraw", filled(old)...).Want(http.StatusConflict)
	wantStored(t, s, `SELECT price FROM prices WHERE (product_id, country) = (1, 'PE')`, `(900)`)
}

func TestMovingAVendorsShops(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	manager, vendor := englishManager(s), s.As("vendor")
	path := fmt.Sprint("/catalog/vendors/", vendor.ID)
	const holders = `SELECT code, login FROM shops s JOIN users u ON u.id = vendor_id ORDER BY code`
	sale, old, shopForm := s.Place(vendor, "T1", storetest.Units("A", 1)), manager.Get(path), manager.Get("/catalog/shops/1")

	for _, typed := range [][]string{{"to", "other"}, {"to", "other", "shop", "2"}, {"to", "vendor", "all", "yes"}, {"to", "viewer", "all", "yes"}} {
		edit(manager, path, typed...).Want(http.StatusUnprocessableEntity)
	}
	s.Exec(`UPDATE users SET country = 'PE' WHERE login = 'other'`)
	edit(manager, path, "to", "other", "all", "yes").Want(http.StatusUnprocessableEntity, "only works in PE")
	wantStored(t, s, holders, `(T1,vendor) (T2,other) (T3,vendor)`)

	moved := edit(manager, path, "to", "other", "shop", "1").Want(http.StatusSeeOther)
	manager.Get(moved.Redirect()).Want(http.StatusOK, "1 shop moved", "Bodega Rosita")
	manager.Post(path, filled(old, "to", "other", "shop", "1")...).Want(http.StatusConflict, "Bodega Rosita is now with Other")
	manager.Post("/catalog/shops/1", filled(shopForm)...).Want(http.StatusConflict, "Other (other)")
	if _, err := s.Orders.Get(t.Context(), vendor, sale.ID); err != nil {
		t.Errorf("the vendor lost sight of a past sale: %v", err)
	}
	s.Exec(`UPDATE users SET country = NULL, disabled = login = 'vendor' WHERE role = 'vendor'`)
	edit(manager, path, "to", "other", "all", "yes").Want(http.StatusSeeOther)
	wantStored(t, s, holders, `(T1,other) (T2,other) (T3,other)`)
}

func TestTheCatalogueKeepsStaffInTheirCountryAndRole(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	s.Exec(`UPDATE users SET country = 'PE' WHERE login IN ('manager', 'viewer')`)
	manager, viewer := englishManager(s), s.SignIn("viewer")
	vendor := fmt.Sprint("vendors/", s.As("vendor").ID)
	for _, path := range []string{"shops/3", "warehouses/2", "prices/1/CO", "taxes/CO"} {
		manager.Get("/catalog/" + path).Want(http.StatusNotFound)
		manager.Post("/catalog/"+path, "version", "1", "name", "x", "warehouse", "LIM", "price", "1", "tax_rate", "1").Want(http.StatusNotFound)
	}
	manager.Get("/catalog/prices?country=CO").Want(http.StatusNotFound)
	edit(manager, "/catalog/shops/1", "warehouse", "BOG").Want(http.StatusUnprocessableEntity)
	edit(manager, "/catalog/warehouses/new", "code", "CAL", "name", "Cali", "country", "CO").Want(http.StatusForbidden)
	for _, path := range []string{"products/1", "prices", "prices/1/PE", "taxes", "taxes/PE", "warehouses", "warehouses/1", "shops", "shops?warehouse=BOG", "shops/1", vendor} {
		_, page, _ := strings.Cut(viewer.Get("/catalog/"+path).Want(http.StatusOK).Body, "<main")
		if leak := regexp.MustCompile(`COP|Colombia|Bogotá|Don José|method="post"|/new"`).FindString(page); leak != "" {
			t.Errorf("%s shows %s", path, leak)
		}
	}
	edit(manager, "/catalog/"+vendor, "to", "other", "all", "yes").Want(http.StatusSeeOther)
	wantStored(t, s, `SELECT code FROM shops WHERE vendor_id = (SELECT id FROM users WHERE login = 'vendor')`, `(T3)`)
}

func TestCatalogueListsPageThroughEveryMatchOnce(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	const n = 230
	each := fmt.Sprintf(` FROM generate_series(1, %d) i`, n)
	s.Exec(`INSERT INTO products (sku, key, name) SELECT 'X' || i, 'X' || i, 'Ñandú'` + each)
	s.Exec(`INSERT INTO warehouses (code, key, name, country, time_zone) SELECT 'X' || i, 'X' || i, 'Ñandú', 'PE', 'America/Lima'` + each)
	s.Exec(`INSERT INTO shops (code, key, name, warehouse_id) SELECT 'X' || i, 'X' || i, 'Ñandú', 1` + each)
	s.Exec(`INSERT INTO users (login, key, name, role) SELECT 'X' || i, 'X' || i, 'Ñandú', 'vendor'` + each)
	viewer, code := s.SignIn("viewer"), regexp.MustCompile(`(?m)[>\n]X\d+[<,;]`)
	want := func(what string, seen []string) {
		if total := len(seen); total != n || len(slices.Compact(slices.Sorted(slices.Values(seen)))) != n {
			t.Errorf("%s gave %d rows, or one twice", what, total)
		}
	}
	for _, list := range []string{"products", "prices", "warehouses", "shops", "vendors"} {
		var seen []string
		for next := []string{"", "/catalog/" + list + "?q=NANDU"}; next != nil; {
			page := viewer.Get(html.UnescapeString(next[1])).Want(http.StatusOK).Body
			seen, next = append(seen, code.FindAllString(page, -1)...), catalogNext.FindStringSubmatch(page)
		}
		want(list, seen)
	}
	want("the export", code.FindAllString(viewer.Get("/catalog/vendors/export?format=csv").Body, -1))
}

func TestNothingTypedInTheCatalogueBreaksIt(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	manager := englishManager(s)
	vendor := fmt.Sprint("vendors/", s.As("vendor").ID)
	for _, bad := range []string{"a\x00\xff", "-9999999999999", strings.Repeat("9", model.MaxNoteLength+1)} {
		for _, path := range []string{"products/new", "products/1", "prices/1/PE", "taxes/PE", "warehouses/new", "warehouses/1", "shops/new", "shops/1", vendor} {
			path = "/catalog/" + path
			for pair := range slices.Chunk(filled(manager.Get(path), "to", "other", "shop", "1"), 2) {
				if answer := edit(manager, path, pair[0], bad); answer.Status >= 500 || strings.Contains(answer.Body, "\x00") {
					t.Errorf("%s, %s = %.20q: %d", path, pair[0], bad, answer.Status)
				}
			}
		}
		escaped := url.QueryEscape(bad)
		for _, path := range []string{"products", "prices", "warehouses", "shops", "vendors", vendor, "vendors/99999999999", "taxes/" + escaped} {
			if status := manager.Get(fmt.Sprintf("/catalog/%s?q=%s&after=%[2]s&only=%[2]s&warehouse=%[2]s&moved=%[2]s", path, escaped)).Status; status >= 500 {
				t.Errorf("%s with %.20q: %d", path, bad, status)
			}
		}
	}
}
