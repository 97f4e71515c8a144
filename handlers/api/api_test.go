package api_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"surtido/handlers/handlerstest"
	"surtido/internal/testenv"
	"surtido/store/model"
	"surtido/store/storetest"
	"surtido/web"
)

func TestMain(m *testing.M) { testenv.Main(m) }

const (
	ordersPath = "/api/v1/orders"
	stockPath  = "/api/v1/stock/LIM/A"
	adjustPath = stockPath + "/adjustments"
)

func start(t *testing.T) *handlerstest.Server {
	t.Helper()
	t.Parallel()
	return handlerstest.Start(t)
}

func post(client *handlerstest.Client, path, key, body string) handlerstest.Answer {
	return client.With("Idempotency-Key", key).JSON(http.MethodPost, path, body)
}

func orderOf(lines string) string { return `{"shop": "T1", "lines": [` + lines + `]}` }

func decodeOrder(answer handlerstest.Answer) (order model.OrderJSON) {
	answer.Decode(&order)
	return order
}

func problemOf(t *testing.T, answer handlerstest.Answer) (problem web.Problem) {
	t.Helper()
	answer.Decode(&problem)
	if answer.Header.Get("Content-Type") != "application/problem+json" || problem.Status != answer.Status ||
		problem.Code == "" || problem.Detail == "" || problem.Errors == nil || strings.Contains(answer.Body, "no value") {
		t.Errorf("not a whole problem: %v %s", answer.Header, answer.Body)
	}
	return problem
}

func TestAnOrderFromPlacingToCancelling(t *testing.T) {
	s := start(t)
	erp := s.WithToken("manager")
	body := `{"shop": " t1", "lines": [{"sku": "a", "units": 2}, {"sku": "B", "cases": 1, "units": 0}, {"sku": "A", "units": 3}]}`
	placed := post(erp, ordersPath, "k", body).Want(201, `"id":"1"`, `"shop":"T1"`, `"status":"preparing"`, `"currency":"PEN"`,
		`"net":"52.50"`, `"tax":"9.45"`, `"total":"61.95"`, `"invoice":null`, `"dispatch_number":null`, `"credit_notes":[]`)
	path := placed.Header.Get("Location")
	post(erp, ordersPath, "k", body).Want(201, `"id":"1"`)
	post(erp, ordersPath, "k", orderOf(`{"sku": "A", "units": 1}`)).Want(422, "already used")
	if got := erp.Get(stockPath).Want(200).Body; got != `{"on_hand":100,"reserved":5,"available":95}`+"\n" {
		t.Errorf("got %s", got)
	}

	s.Drain()
	ready := decodeOrder(erp.Get(path).Want(200))
	if ready.Status != model.StatusReady || ready.Invoice.Total != "61.95" || ready.DispatchNumber == nil || len(ready.Lines) != 2 || len(ready.Stages) != 3 {
		t.Errorf("got %+v", ready)
	}
	erp.Get(ordersPath+"/"+ready.Number).Want(200, `"id":"1"`)

	for _, body := range []string{`{"reason": "closed"}`, `{"reason": "again"}`, ``} {
		cancelled := decodeOrder(erp.JSON(http.MethodPost, path+"/cancel", body).Want(200))
		if cancelled.Status != model.StatusCancelled || len(cancelled.CreditNotes) != 1 || cancelled.CreditNotes[0].Total != "61.95" {
			t.Errorf("got %+v", cancelled)
		}
	}
	erp.Get(stockPath).Want(200, `"available":100`)
}

func TestAShortageNamesEachLineAndABlockedShopIsRefused(t *testing.T) {
	s := start(t)
	erp := s.WithToken("manager")
	short := problemOf(t, post(erp, ordersPath, "k", orderOf(`{"sku": "A", "units": 101}, {"sku": "B", "units": 1}, {"sku": "C", "cases": 11}`)).Want(409))
	if len(short.Errors) != 2 || short.Errors[0].SKU != "A" || short.Errors[1].SKU != "C" {
		t.Errorf("got %+v", short)
	}
	s.Exec(`UPDATE shops SET blocked = true`)
	post(erp, ordersPath, "k", orderOf(`{"sku": "A", "units": 1}`)).Want(409, "blocked")
}

func TestAmend(t *testing.T) {
	s := start(t)
	vendor := s.SignIn("vendor")
	path := post(vendor, ordersPath, "a", orderOf(`{"sku": "A", "units": 5}, {"sku": "B", "units": 3}`)).Want(201).Header.Get("Location")
	post(vendor, path+"/amend", "b", `{"lines": [{"sku": "A", "units": 101}]}`).Want(409)
	for range 2 {
		post(vendor, path+"/amend", "c", `{"lines": [{"sku": "A", "units": 100}]}`).Want(201, `"replaces":"1"`)
	}
	vendor.Get(path).Want(200, `"status":"cancelled"`, `"replaced_by"`)
	vendor.Get(stockPath).Want(200, `"available":0`)
	vendor.Get("/api/v1/stock/LIM/B").Want(200, `"available":100`)
}

func TestCallersSeeOnlyTheirOwn(t *testing.T) {
	s := start(t)
	path := fmt.Sprint(ordersPath, "/", s.Place(s.As("other"), "T2", storetest.Units("A", 1)).ID)
	for _, login := range []string{"vendor", "shopkeeper"} {
		client := s.SignIn(login)
		if theirs, none := client.Get(path).Want(404), client.Get(ordersPath+"/999").Want(404); theirs.Body != none.Body {
			t.Errorf("another's order differs from none: %s", theirs.Body)
		}
		client.JSON(http.MethodPost, path+"/cancel", `{}`).Want(404)
		post(client, path+"/amend", "k", `{"lines": [{"sku": "A", "units": 2}]}`).Want(404)
		post(client, ordersPath, "k", `{"shop": "T2", "lines": [{"sku": "A", "units": 2}]}`).Want(422)
		client.Get(ordersPath).Want(200, `{"items":[]}`)
	}
	s.SignIn("shopkeeper").Get("/api/v1/stock/BOG/A").Want(404)
}

func TestListsPageByKey(t *testing.T) {
	s := start(t)
	for _, shop := range []string{"T1", "T3", "T1", "T1"} {
		s.Place(s.As("vendor"), shop, storetest.Units("A", 1))
	}
	viewer := s.WithToken("viewer")
	for query, want := range map[string]string{
		ordersPath + "?shop=t1&limit=2":         "4 3 1 ",
		ordersPath + "?warehouse=BOG":           "2 ",
		ordersPath + "?status=ready":            "",
		"/api/v1/products?limit=2":              "A B C ",
		"/api/v1/products?q=CAF%C3%89":          "B ",
		"/api/v1/products?q=%00%ff%25&limit=10": "",
	} {
		got := ""
		for after, more := "", true; more; {
			var page struct {
				Items []struct{ ID, SKU string }
				Next  string
			}
			viewer.Get(query+"&after="+after).Want(200, `"items":[`).Decode(&page)
			for _, item := range page.Items {
				got += item.ID + item.SKU + " "
			}
			after, more = page.Next, page.Next != ""
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", query, got, want)
		}
	}
	viewer.Get("/api/v1/products?q=cafe").Want(200, `{"sku":"B","name":"Café Drip","barcode":""`)
}

func TestAdjustments(t *testing.T) {
	s := start(t)
	s.Place(s.As("vendor"), "T1", storetest.Units("A", 10))
	warehouse := s.WithToken("warehouse")
	for range 2 {
		post(warehouse, adjustPath, "k", `{"delta": -90, "reason": "broken"}`).Want(201, `"on_hand":10,`)
	}
	post(warehouse, adjustPath, "k", `{"delta": 1, "reason": "broken"}`).Want(422)
	post(warehouse, adjustPath, "l", `{"delta": -1, "reason": "broken"}`).Want(409)
	warehouse.Get(stockPath).Want(200, `{"on_hand":10,"reserved":10,"available":0}`)

	s.Exec(`UPDATE products SET sku = '1/2 Ñ', key = '1/2 Ñ' WHERE key = 'A'`)
	warehouse.Get("/api/v1/stock/lim/1%2F2%20%C3%B1").Want(200, `"on_hand":10,`)
}

func TestBadInputGetsAClearRefusalInEachLanguageAndChangesNothing(t *testing.T) {
	s := start(t)
	s.Place(s.As("vendor"), "T1", storetest.Units("A", 1))
	admin := s.WithToken("admin")
	entries := s.Number(`SELECT count(*) FROM journal`)
	units := func(number string) string { return orderOf(`{"sku": "A", "units": ` + number + `}`) }
	good := units("1")
	for _, c := range []struct {
		path, body string // no body: a GET
		status     int
		text       string
	}{
		{ordersPath, units("0"), 422, "at least one"},
		{ordersPath, units("-1"), 422, "body.lines[0].units must be at least 0."},
		{ordersPath, units("1.5"), 422, "must be a whole number"},
		{ordersPath, units("2.0"), 422, "digits only"},
		{ordersPath, units(`"2"`), 422, "must be a whole number"},
		{ordersPath, units("9223372036854775808"), 422, "units must be at most"},
		{ordersPath, units("1e999"), 422, "well-formed"},
		{ordersPath, orderOf(`{"sku": "C", "cases": 1000000}`), 422, "from 1 to"},
		{ordersPath, orderOf(`{"sku": "A", "unit": 1, "cases": 1}`), 422, "body.lines[0].unit isn't a field"},
		{ordersPath, orderOf(`{"units": 1}`), 422, "needs the field sku"},
		{ordersPath, orderOf(`{"sku": "Z\u0000", "units": 1}`), 422, "no such product"},
		{ordersPath, orderOf(`{"sku": 7, "units": 1}`), 422, "must be a string"},
		{ordersPath, orderOf(``), 422, "can't be empty"},
		{ordersPath, orderOf(`null`), 422, "must be an object"},
		{ordersPath, orderOf(strings.Repeat(`{"sku": "A", "units": 1},`, model.MaxLines) + `{"sku": "A", "units": 1}`), 422, "body.lines can have at most"},
		{ordersPath, `{"shop": "T1", "lines": null}`, 422, "must be a list"},
		{ordersPath, strings.Replace(good, "T1", "T\xff\\u0000", 1), 422, "shop"},
		{ordersPath, good[:20], 422, "well-formed"},
		{ordersPath, good + good, 422, "well-formed"},
		{ordersPath, " ", 422, "well-formed"},
		{ordersPath, "null", 422, "must be an object"},
		{ordersPath, strings.Repeat("[", 100_000), 422, "well-formed"},
		{ordersPath + "/1/cancel", `{"reason": "\u0000"}`, 422, "aren't text"},
		{ordersPath + "/1/cancel", `{"reason": "` + strings.Repeat("x", model.MaxNoteLength+1) + `"}`, 422, "body.reason can have at most"},
		{ordersPath + "/1/amend", `{"lines": []}`, 422, "can't be empty"},
		{adjustPath, `{"delta": 0, "reason": "x"}`, 422, "adds or removes"},
		{adjustPath, `{"delta": -1e30, "reason": "x"}`, 422, "body.delta must be at least"},
		{adjustPath, `{"delta": 1}`, 422, "needs the field reason"},
		{"/api/v1/stock/LIM/Z/adjustments", `{"delta": 1, "reason": "x"}`, 404, "product"},
		{"/api/v1/stock/%00/%ff", "", 404, "warehouse"},
		{ordersPath + "/x%00", "", 404, "that order"},
		{ordersPath + "/99999999999999999999", "", 404, "that order"},
		{ordersPath + "?status=lost", "", 422, "one of: preparing,"},
		{ordersPath + "?limit=x", "", 422, "query.limit must be a whole number"},
		{ordersPath + "?after=-1", "", 422, "page"},
		{ordersPath + "/1/cancel", "", 405, "method"},
		{"/api/v1/none", "", 404, "find"},
	} {
		send := func(client *handlerstest.Client) handlerstest.Answer {
			if c.body == "" {
				return client.Get(c.path)
			}
			return post(client, c.path, "k", c.body)
		}
		english := problemOf(t, send(admin).Want(c.status, c.text))
		spanish := problemOf(t, send(admin.With("Accept-Language", "es-PE")).Want(c.status))
		if english.Detail == spanish.Detail || len(english.Errors) > 0 && english.Errors[0].Message == spanish.Errors[0].Message {
			t.Errorf("not translated: %+v", spanish)
		}
	}

	huge := orderOf(strings.Repeat(" ", web.DefaultMaxBody))
	keyed := admin.With("Idempotency-Key", "k")
	for _, answer := range []handlerstest.Answer{
		post(admin, ordersPath, "", good).Want(422, "header.Idempotency-Key is missing"),
		post(admin, ordersPath, "\xff", good).Want(422, "aren't text"),
		post(admin, ordersPath, "k", "").Want(422, "well-formed"),
		post(admin, ordersPath, "k", huge).Want(413, "too large"),
		keyed.Do(http.MethodPost, ordersPath, io.MultiReader(strings.NewReader(huge))).Want(413, "too large"),
		keyed.Post(ordersPath, "shop", "T1").Want(415, "application/json"),
		keyed.With("Accept", "text/html").JSON(http.MethodPost, ordersPath, "{}").Want(422),
	} {
		problemOf(t, answer)
	}
	if many := problemOf(t, post(admin, ordersPath, "k", orderOf(strings.Repeat("0,", 1000)+"0"))); len(many.Errors) > 20 {
		t.Errorf("%d errors", len(many.Errors))
	}
	if s.Number(`SELECT count(*) FROM journal`) != entries {
		t.Error("something was written")
	}
}

func TestTheMostLinesAreAccepted(t *testing.T) {
	s := start(t)
	s.SetStock("LIM", "A", model.MaxLines)
	lines := strings.Repeat(`,{"sku": "A", "units": 1}`, model.MaxLines)[1:]
	post(s.WithToken("manager"), ordersPath, "k", orderOf(lines)).Want(201, `"quantity":2000`)
}

func TestNoJSONIsAServerError(t *testing.T) {
	s := start(t)
	admin := s.WithToken("admin")
	values := rapid.SampledFrom([]string{
		`"T1"`, `"T1"`, `"A"`, `"A"`, `1`, `1`, `0`, `-0`, `1e6`, `1000000`, `-1`, `null`, `true`, `[]`, `{}`, `""`, `"\u0000"`, `"\ud800"`, "\"\xff\"",
	})
	rapid.Check(t, func(r *rapid.T) {
		v := func() string { return values.Draw(r, "value") }
		for path, body := range map[string]string{
			ordersPath: fmt.Sprintf(`{"shop": %s, "lines": [{"sku": %s, "cases": %s, "UNITS": %s}]}`, v(), v(), v(), v()),
			adjustPath: fmt.Sprintf(`{"delta": %s, "reason": %s}`, v(), v()),
		} {
			if answer := post(admin, path, rand.Text(), body); answer.Status >= 500 {
				r.Fatalf("%s: %s", body, answer.Body)
			}
		}
	})
}

func TestWhoIsAskingComesBeforeWhatIsAsked(t *testing.T) {
	s := start(t)
	for _, path := range []string{ordersPath, ordersPath + "/1/cancel", ordersPath + "/1/amend", adjustPath} {
		nobody := s.Anonymous().JSON(http.MethodPost, path, "{").Want(401)
		if problemOf(t, nobody); nobody.Header.Get("WWW-Authenticate") != "Bearer" {
			t.Errorf("got %v", nobody.Header)
		}
		problemOf(t, s.WithToken("viewer").JSON(http.MethodPost, path, "{").Want(403))
	}
	s.SignIn("admin").With("Authorization", "Bearer ended").Get(stockPath).Want(401)
}

func TestWithNoDatabaseCallersAreToldToComeBack(t *testing.T) {
	s := start(t)
	erp := s.WithToken("manager")
	other := storetest.Open(t)
	var name string
	s.Must(s.Pool.QueryRow(t.Context(), `SELECT current_database()`).Scan(&name))
	other.Exec(`ALTER DATABASE ` + name + ` ALLOW_CONNECTIONS false`)
	other.Exec(`SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = $1`, name)
	for range 3 {
		answer := erp.Get(stockPath).Want(503)
		if problemOf(t, answer); answer.Header.Get("Retry-After") == "" || strings.Contains(answer.Body, name) {
			t.Errorf("got %v %s", answer.Header, answer.Body)
		}
	}
	s.Anonymous().Get("/readyz").Want(503)
	s.Anonymous().Get("/healthz").Want(200)
}

func TestTheDescriptionCoversEveryCall(t *testing.T) {
	s := start(t)
	var description struct {
		Paths map[string]map[string]struct {
			Summary, Description string
			Responses            map[string]struct{ Content map[string]any }
		}
	}
	s.Anonymous().Get("/api/v1/openapi.json").Want(200, `"Idempotency-Key"`, `"#/components/schemas/Order"`).Decode(&description)
	calls := 0
	for _, route := range s.Gateway.Routes() {
		method, path, _ := strings.Cut(route.Pattern(), " ")
		if route.Kind() != web.KindAPI || !strings.HasPrefix(path, "/api/") {
			continue
		}
		calls++
		call := description.Paths[path][strings.ToLower(method)]
		if call.Summary == "" || !strings.Contains(call.Description, string(route.Permission())) || call.Responses["403"].Content["application/problem+json"] == nil {
			t.Errorf("%s: %+v", route.Pattern(), call)
		}
	}
	if calls == 0 {
		t.Error("there are no calls")
	}
}
