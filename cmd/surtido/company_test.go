package main

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"surtido/internal/testenv"
	"surtido/internal/tryit"
	"surtido/internal/visitor"
)

const clerkPassword = "a long enough password"

// useEverything adds to a running demo what its sample company lacks, and returns an admin's access.
func useEverything(t *testing.T, i *testenv.Installation, address string) api {
	t.Helper()
	ctx, host := t.Context(), strings.TrimPrefix(address, "http://")
	browser := visitor.New(host, "")
	post := func(path, form string) {
		t.Helper()
		values, _ := url.ParseQuery(form)
		if _, err := browser.Post(ctx, path, values, http.StatusSeeOther); visitor.Status(err) != http.StatusOK {
			must(t, err)
		}
	}
	post("/login/demo", "role=admin")
	for _, experiment := range tryit.Experiments {
		post("/try/"+string(experiment), "")
	}
	stockCompany(i)
	a := api{t, address, strings.TrimSpace(i.Must("token", "create", "--user", "admin"))}
	add := []string{"user", "add", "--login", "clerk", "--name", "Íñigo Peña", "--role", "viewer", "--password-stdin"}
	wantResult(t, i.RunWithInput(clerkPassword, add...), 0, "Created")
	opensSession(t, address+"/login", url.Values{"login": {"clerk"}, "password": {"a wrong one"}})
	i.Must("user", "code", "marta")
	code, _, _ := strings.Cut(i.Must("user", "code", "security"), "\t")
	guard := visitor.New(host, "")
	must(t, guard.Enrol(ctx, code, clerkPassword, nil))
	must(t, guard.SetUpSecondFactor(ctx))
	wantResult(t, i.Run("import", "prices", i.File("prices.csv", "sku,country,price\nNONE,PE,1")), exitFailed, "NONE")
	var products struct{ Items []struct{ SKU string } }
	a.call(http.MethodGet, "/products?q=leche", "", "", http.StatusOK, &products)
	post("/shops/1/cart/lines", "units=2&sku="+products.Items[0].SKU)
	post("/stock/new/received", "save=1&key=receipt-of-the-test&note=Compra&cases=1&units=0&opened=0&sku="+products.Items[0].SKU)
	post("/stock/1", "minimum=5")

	var amended apiOrder
	order := a.place("amended", 3)
	a.waitUntilReady(order.ID)
	a.call(http.MethodPost, "/orders/"+order.ID+"/amend", "amendment", `{"lines":[{"sku":"RICE","units":2}]}`, http.StatusCreated, &amended)
	a.waitUntilReady(amended.ID)
	a.call(http.MethodPost, "/orders", "short", `{"shop":"S1","lines":[{"sku":"RICE","units":999}]}`, http.StatusConflict, new(any))
	a.call(http.MethodPost, "/stock/LIM/RICE/adjustments", "broken", `{"delta":-1,"reason":"Roto"}`, http.StatusCreated, new(any))
	a.call(http.MethodPost, "/reconciliations", "books", `{"day":"`+time.Now().AddDate(0, 0, -2).Format(time.DateOnly)+`"}`, http.StatusCreated, new(any))

	testenv.Eventually(t, "each promise has been put to the test", func() bool {
		all := a.metrics()
		return strings.Count(all, "\nsurtido_recent_worst_seconds{") == 5 && !noRecentCase.MatchString(all)
	})
	var inbox struct{ Items []map[string]any }
	a.call(http.MethodGet, "/inbox", "", "", http.StatusOK, &inbox)
	items := `{"order_id":"` + amended.ID + `","version":0}` // It has no item, so it fails.
	for _, item := range inbox.Items {
		items += fmt.Sprintf(`,{"order_id":%q,"version":%v}`, item["order_id"], item["version"])
	}
	a.call(http.MethodPost, "/inbox/batches", "batch", `{"action":"note","note":"Visto","items":[`+items+`]}`, http.StatusAccepted, new(any))
	i.Must("rebuild")
	return a
}
