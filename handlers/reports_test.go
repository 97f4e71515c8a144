package handlers_test

import (
	"html"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"surtido/handlers/handlerstest"
	"surtido/store/model"
	"surtido/store/shipping"
	"surtido/store/stock"
	"surtido/store/storetest"
	"surtido/web"
)

func TestReportsAsPagesFilesAndCalls(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	s.Ready("T1", storetest.Units("A", 10))
	s.Ready("T2", storetest.Units("B", 7))
	order := s.Ready("T3", storetest.Units("C", 10))
	manager, vendor, program := s.SignIn("manager"), s.SignIn("vendor"), s.WithToken("manager")
	program.With("Idempotency-Key", "short").JSON(http.MethodPost, "/api/v1/orders", `{"shop":"T2","lines":[{"sku":"C","units":150}]}`).Want(http.StatusConflict)

	if home := manager.Get("/").Redirect(); home != "/reports" {
		t.Errorf("a manager starts at %s", home)
	}
	manager.Get("/reports?period=week").Want(http.StatusOK, "PEN\u00a095.00", "COP\u00a020.000,00", "PEN\u00a0600.00", `role="img"`)
	manager.Get("/reports?period=week&country=PE").Want(http.StatusOK, "Café Drip", "Other", "Leche entera")
	manager.Get("/reports/vendors?period=week&country=PE").Want(http.StatusOK, "PEN\u00a070.00")
	manager.Get("/reports/debt").Want(http.StatusOK, "COP\u00a023.800,00")
	manager.Get("/reports?from=2027-02-02&to=2027-02-01").Want(http.StatusUnprocessableEntity, "comes after", `value="2027-02-02"`)
	for list, want := range map[string]string{
		"": "20000", "/series": "95", "/warehouses": "Lima", "/vendors": "other", "/products": "Café Drip", "/shortages": "150", "/debt": "23800",
	} {
		manager.Get("/reports"+list+"/export?period=week&format=csv").Want(http.StatusOK, want)
	}
	program.Get("/api/v1/reports/sales?period=week&country=PE&by=products&limit=1").Want(http.StatusOK,
		`"net":"95.00"`, `"lost":"600.00"`, `"rows":[{"code":"B","name":"Café Drip","net":"70.00","units":7}],"row_count":2`)
	program.Get("/api/v1/reports/debt?country=CO").Want(http.StatusOK, `"not_due":"23800.00"`)

	for _, path := range []string{"/reports?", "/reports/products?", "/reports/products/export?format=csv&", "/api/v1/reports/sales?by=products&"} {
		if page := vendor.Get(path+"period=week").Want(http.StatusOK, "Arroz Costeño"); strings.Contains(page.Body, "Café Drip") {
			t.Errorf("%s shows a vendor another's sales", path)
		}
		vendor.Get(path + "vendor=other").Want(http.StatusNotFound)
	}

	day := order.Documents[0].Date.Format("2006-01-02")
	live := manager.Watch("/reports/reconciliations/live")
	s.Exec(`SET LOCAL session_replication_role = replica; DELETE FROM documents WHERE kind = 'dispatch_order' AND order_id = 3`)
	manager.Post("/reports/reconciliations").Want(http.StatusUnprocessableEntity, "Choose a day")
	manager.Get(manager.Post("/reports/reconciliations", "day", day).Redirect()).Want(http.StatusOK, "Agrees", "Differs", "P-000003")
	live.Until("P-000003")
	manager.Get("/reports").Want(http.StatusOK, "See the differences")
	manager.Get("/reports/reconciliations/export?format=csv").Want(http.StatusOK, "P-000003")
	program.JSON(http.MethodPost, "/api/v1/reconciliations", `{"day":"`+day+`","warehouse":"LIM"}`).Want(http.StatusCreated, `"differences":[]`)
	program.Get("/api/v1/reconciliations?differing=true").Want(http.StatusOK, `{"rule":"documents","count":1,"examples":["order 3"]}`)
}

var (
	links  = regexp.MustCompile(`(?:href|hx-get)="(/[^"#]*)`)
	writes = regexp.MustCompile(`<[^>]*(?:method="(?:post|POST)"|hx-(?:post|put|patch|delete)=|type="file")[^>]*>`)
)

// It follows every link from the viewer's first page, and tries every address of the route table besides.
func TestAViewerFindsNoControlThatWritesAndNoLinkThatRefusesThem(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	s.Ready("T1", storetest.Units("A", 1))
	s.Mark(s.Ready("T1", storetest.Units("A", 2)), shipping.Ship)
	back := s.Mark(s.Ready("T3", storetest.Units("A", 2)), shipping.Ship, shipping.Deliver)
	_, err := s.Shipping.Return(t.Context(), model.System, "", shipping.Return{Target: s.Target(back), Lines: []shipping.Back{{SKU: "A", Units: 1}}})
	s.Must(err)
	_, err = s.Stock.Adjust(t.Context(), model.System, "", stock.Adjustment{Place: stock.Place{Warehouse: "BOG", SKU: "A"}, Delta: 1, Reason: "found"})
	s.Must(err)
	s.Place(s.As("vendor"), "T1", storetest.Units("B", 1))

	viewer := s.SignIn("viewer")
	queue, linked, seen := []string{"/orders", "/dispatch?warehouse=LIM"}, map[string]bool{}, map[string]int{}
	for _, route := range s.Gateway.Routes() {
		if method, path := requestFor(route); method == http.MethodGet && route.Kind() == web.KindPage && model.RoleViewer.Can(route.Permission()) {
			queue = append(queue, path)
		}
	}
	own := []string{"/logout", "/language", "/account/password"}
	for ; len(queue) > 0; queue = queue[1:] {
		path := queue[0]
		if seen[path] != 0 || strings.HasPrefix(path, "/static/") || strings.Contains(path, "format=") {
			continue
		}
		page := viewer.Get(path)
		if seen[path] = page.Status; len(seen) > 500 {
			t.Fatalf("the links never end: %s", path)
		}
		for _, control := range writes.FindAllString(page.Body, -1) {
			if !slices.ContainsFunc(own, func(action string) bool { return strings.Contains(control, `action="`+action+`"`) }) {
				t.Errorf("%s offers %s", path, control)
			}
		}
		for _, link := range links.FindAllStringSubmatch(page.Body, -1) {
			next := html.UnescapeString(link[1])
			queue, linked[next] = append(queue, next), true
		}
	}
	for path := range linked {
		if seen[path] >= http.StatusBadRequest {
			t.Errorf("a link to %s gives %d", path, seen[path])
		}
	}
	viewer.Get("/orders/1").Want(http.StatusOK, "Arroz Costeño")
	viewer.Get("/stock?warehouse=LIM").Want(http.StatusOK, "Arroz Costeño")
}
