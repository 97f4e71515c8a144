package handlers_test

import (
	"net/http"
	"strings"
	"testing"

	"surtido/handlers/handlerstest"
	"surtido/store/model"
	"surtido/store/shipping"
	"surtido/store/storetest"
)

// busyWarehouse has, in Lima, order 1 ready, 2 shipped and partly returned, and a receipt.
func busyWarehouse(t *testing.T) (*handlerstest.Server, *handlerstest.Client) {
	t.Helper()
	s := handlerstest.Start(t)
	keeper := s.SignIn("warehouse").With("Accept-Language", "en")
	s.Ready("T1", storetest.Units("A", 5))
	s.Mark(s.Ready("T1", storetest.Units("A", 5)), shipping.Ship)
	for range 2 {
		keeper.Post("/returns/2", "key", "r", "version", "1", "sku", "A", "restocked", "1", "written_off", "1", "reason", "=Damp").Want(http.StatusSeeOther)
		keeper.Post("/stock/new/received?warehouse=LIM", "key", "e", "save", "yes", "sku", "B", "opened", "0", "cases", "2", "units", "1").Want(http.StatusSeeOther)
	}
	if a, b := s.Level("LIM", "A").OnHand, s.Level("LIM", "B").OnHand; a != 91 || b != 109 {
		t.Fatalf("forms sent twice left %d of A and %d of B", a, b)
	}
	return s, keeper
}

var warehousePages = map[string]string{
	"/stock?warehouse=lim": "Café Drip", "/stock/1?warehouse=LIM": "Write-off", "/movements?warehouse=LIM": "M-000001", "/movements/1": "+9",
	"/dispatch?warehouse=LIM": "D-LIM-000001", "/dispatch/notes?order=1-0&order=2": "Barcode of D-LIM-000002", "/dispatch/picking?order=1": "Arroz",
	"/returns?warehouse=LIM": "NC-LIM-000001", "/orders/2": "NC-LIM-000001",

	"/stock/export?warehouse=LIM&format=csv": "Leche entera", "/stock/export/1?warehouse=LIM&format=csv": "P-000002",
	"/movements/export?warehouse=LIM&format=csv": "M-000001", "/dispatch/export?warehouse=LIM&view=shipped&format=csv": "D-LIM-000002",
	"/returns/export?warehouse=LIM&format=csv": "'=Damp",
}

func TestAViewerSeesTheWarehouseOnlyInTheirCountryAndCannotWrite(t *testing.T) {
	t.Parallel()
	s, _ := busyWarehouse(t)
	s.Exec(`UPDATE users SET country = 'CO' WHERE login = 'support'`)
	viewer, abroad := s.SignIn("viewer").With("Accept-Language", "en"), s.SignIn("support")
	for path, text := range warehousePages {
		_, main, _ := strings.Cut(viewer.Get(path).Want(http.StatusOK, text).Body, "<main")
		for _, control := range []string{`method="post"`, "hx-post", "/stock/new/", `href="/returns/2"`} {
			if strings.Contains(main, control) {
				t.Errorf("%s has %s", path, control)
			}
		}
		abroad.Get(path).Want(http.StatusNotFound)
	}
}

func TestWarehouseFormsRefuseBadInputAndKeepIt(t *testing.T) {
	t.Parallel()
	s, keeper := busyWarehouse(t)
	entry := func(kind, key, units string, more ...string) handlerstest.Answer {
		return keeper.Post("/stock/new/"+kind+"?warehouse=LIM", append([]string{"key", key, "save", "yes", "sku", "B", "opened", "0", "cases", "", "units", units}, more...)...)
	}
	entry("received", "", "1.250").Want(http.StatusUnprocessableEntity, `value="1.250"`)
	entry("received", "", "1", "note", "\x00\xff").Want(http.StatusUnprocessableEntity)
	entry("received", "e", "7").Want(http.StatusConflict, "already saved")
	entry("adjusted", "", "110", "note", "Flood").Want(http.StatusConflict, "would leave -1", `value="Flood"`)
	entry("transferred", "", "1").Want(http.StatusUnprocessableEntity, "Choose another warehouse")
	entry("counted", "", "", "note", "Aisle").Want(http.StatusUnprocessableEntity, "Give a quantity")
	keeper.Post("/returns/2", "version", "1", "sku", "A", "restocked", "2", "written_off", "").Want(http.StatusConflict, "just changed", `value="2"`)
	keeper.Post("/dispatch/ship").Want(http.StatusUnprocessableEntity)
	keeper.Post("/stock/1?warehouse=LIM", "version", "0", "minimum", "95").Want(http.StatusSeeOther)
	keeper.Post("/stock/1?warehouse=LIM", "version", "0", "minimum", "3").Want(http.StatusConflict, "minimum to 95", `value="3"`)
	keeper.Get("/returns?waybill=%00%ff").Want(http.StatusNotFound, "no waybill")
	if s.Level("LIM", "B").OnHand != 109 {
		t.Errorf("got %+v", s.Level("LIM", "B"))
	}
	entry("adjusted", "", "9", "note", "Flood").Want(http.StatusSeeOther)
	entry("transferred", "", "10", "destination", "BOG").Want(http.StatusSeeOther)
	if keeper.Get("/movements?warehouse=BOG").Want(http.StatusOK, "+10"); s.Level("LIM", "B").OnHand != 90 {
		t.Errorf("got %+v", s.Level("LIM", "B"))
	}
	s.Verify()
}

func TestTheBoardShowsFailingOffersAndCancellations(t *testing.T) {
	t.Parallel()
	s, keeper := busyWarehouse(t)
	fail := func(calls []model.Call, _ bool, err error) []model.Answer {
		s.Must(err)
		return []model.Answer{{Call: calls[0], Reason: "HTTP 502"}}
	}
	s.Must(s.Chain.SettleHandovers(t.Context(), fail(s.Chain.ClaimHandovers(t.Context(), 1))))
	keeper.Get("/dispatch?warehouse=LIM").Want(http.StatusOK, "failing for 1 order", "HTTP 502")
	keeper.HTMX().Post("/dispatch/resend?only=1-0").Want(http.StatusOK, "Sending 1 order again")
	keeper.Get("/dispatch?warehouse=LIM&view=failed").Want(http.StatusOK, "No call to logistics is failing")

	board := keeper.Watch("/dispatch/live?warehouse=LIM&view=failed")
	_, err := s.Orders.Cancel(t.Context(), model.System, 1, "")
	s.Must(err)
	s.Must(s.Chain.SettleCancellations(t.Context(), fail(s.Chain.ClaimCancellations(t.Context(), 1))))
	board.Until("P-000001")
	keeper.Get("/dispatch?warehouse=LIM&view=failed").Want(http.StatusOK, "may still ship it")
}

func TestShippingAndReturningThroughTheAPI(t *testing.T) {
	t.Parallel()
	s, _ := busyWarehouse(t)
	program := s.WithToken("warehouse")
	post := func(path, body string) handlerstest.Answer {
		return program.With("Idempotency-Key", path+body).JSON(http.MethodPost, "/api/v1"+path, body)
	}
	post("/orders/1/deliver", "").Want(http.StatusConflict, "shipping.is.ready")
	post("/orders/P-000001/ship", "").Want(http.StatusOK, `"status":"shipped"`, `"version":1`, `"returned":"none"`)
	post("/shipments", `{"action": "deliver", "orders": [{"id": "1"}, {"id": "2"}, {"id": "x"}]}`).
		Want(http.StatusOK, `{"id":"1","status":"delivered","changed":true}`, "shipping.changed", "order.not_found")
	post("/orders/1/returns", `{"version": 1}`).Want(http.StatusConflict, `"current":{"id":"1"`)
	post("/orders/1/returns", `{"version": 2, "lines": []}`).Want(http.StatusUnprocessableEntity)
	for range 2 {
		post("/orders/1/returns", `{"version": 2}`).Want(http.StatusCreated, `"status":"delivered"`, `"returned":"all"`, `"total":"14.75","lines":[{"sku":"A","units":5`)
	}
	post("/orders/2/returns", `{"version": 2, "lines": [{"sku": "A", "units": 3}]}`).Want(http.StatusCreated, `"status":"shipped"`, `"returned":"all"`)
	for status, id := range map[string]string{"delivered": "1", "shipped": "2"} {
		var page struct{ Items []model.OrderJSON }
		if program.Get("/api/v1/orders?status=" + status).Decode(&page); len(page.Items) != 1 || page.Items[0].ID != id {
			t.Errorf("%s: got %+v", status, page.Items)
		}
	}
	s.Verify()
}
