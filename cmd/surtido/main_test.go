package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"surtido/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// stockCompany imports one warehouse with 100 units of rice, one shop and a manager, whose token it returns.
func stockCompany(i *testenv.Installation) string {
	for _, file := range [][2]string{
		{"warehouses", "code,name,country\nLIM,Lima,PE"},
		{"products", "sku,name\nRICE,Arroz"},
		{"prices", "sku,country,price\nRICE,PE,10.00"},
		{"stock", "warehouse,sku,quantity\nLIM,RICE,100"},
		{"shops", "code,name,warehouse\nS1,Bodega Rosa,LIM"},
		{"users", "login,name,role\nmarta,Marta,manager"},
	} {
		i.Must("import", file[0], i.File(file[0]+".csv", file[1]))
	}
	return strings.TrimSuffix(i.Must("token", "create", "--user", "marta"), "\n")
}

// client keeps no connection, which would outlive a test's server, and follows no redirect.
var client = &http.Client{
	Transport:     &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

type api struct {
	t          *testing.T
	url, token string
}

type apiOrder struct {
	ID, Status, Total string
	Invoice           *struct{ Number string }
}

type apiStock struct {
	OnHand   int `json:"on_hand"`
	Reserved int
}

func (a api) place(key string, units int) (order apiOrder) {
	a.t.Helper()
	a.call(http.MethodPost, "/orders", key, fmt.Sprintf(`{"shop":"S1","lines":[{"sku":"RICE","units":%d}]}`, units), http.StatusCreated, &order)
	return order
}

func (a api) order(id string) (order apiOrder) {
	a.t.Helper()
	a.call(http.MethodGet, "/orders/"+id, "", "", http.StatusOK, &order)
	return order
}

func (a api) waitForStock(want apiStock) {
	a.t.Helper()
	testenv.Eventually(a.t, fmt.Sprintf("the stock is %+v", want), func() bool {
		var stock apiStock
		a.call(http.MethodGet, "/stock/LIM/RICE", "", "", http.StatusOK, &stock)
		return stock == want
	})
}

func (a api) waitUntilReady(id string) {
	a.t.Helper()
	testenv.Eventually(a.t, "order "+id+" is ready", func() bool { return a.order(id).Status == "ready" })
}

func (a api) call(method, path, key, body string, wantStatus int, into any) {
	a.t.Helper()
	request, err := http.NewRequestWithContext(a.t.Context(), method, a.url+"/api/v1"+path, strings.NewReader(body))
	must(a.t, err)
	request.Header.Set("Authorization", "Bearer "+a.token)
	if key != "" {
		request.Header.Set("Idempotency-Key", key)
		request.Header.Set("Content-Type", "application/json")
	}
	response, err := client.Do(request)
	must(a.t, err)
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	must(a.t, err)
	if response.StatusCode != wantStatus {
		a.t.Fatalf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	must(a.t, json.Unmarshal(answer, into))
}

// opensSession posts a sign-in form, and reports whether it was accepted.
func opensSession(t *testing.T, address string, form url.Values) bool {
	t.Helper()
	response, err := client.PostForm(address, form)
	must(t, err)
	defer response.Body.Close()
	return response.StatusCode == http.StatusSeeOther && len(response.Cookies()) > 0
}

// wantResult checks an exit code, and that the output, on either stream, has some text.
func wantResult(t *testing.T, result testenv.Result, code int, text string) {
	t.Helper()
	if output := result.Stdout + result.Stderr; result.Code != code || !strings.Contains(output, text) {
		t.Errorf("want exit code %d and %q, got %d and:\n%s", code, text, result.Code, output)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
