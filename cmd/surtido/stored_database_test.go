package main

import (
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"surtido/internal/testenv"
)

// totals adds up through the API what no upgrade may change. Amounts are in minor units.
func (a api) totals() map[string]int64 {
	a.t.Helper()
	totals, shops := map[string]int64{}, map[string]string{}
	add := func(name, amount string) {
		minor, err := strconv.ParseInt(strings.Replace(amount, ".", "", 1), 10, 64)
		must(a.t, err)
		totals[name] += minor
	}
	for after, more := "", true; more; more = after != "" {
		var page struct {
			Items []struct {
				Shop, Currency, Total string
				Invoice               *struct{ Total string }
				CreditNotes           []struct{ Total string } `json:"credit_notes"`
				Prizes, Returns       []any
			}
			Next string
		}
		a.call(http.MethodGet, "/orders?limit=200&after="+after, "", "", http.StatusOK, &page)
		for _, order := range page.Items {
			totals["orders"]++
			totals["prizes"] += int64(len(order.Prizes))
			totals["returns"] += int64(len(order.Returns))
			add("ordered "+order.Currency, order.Total)
			if shops[order.Shop] = order.Currency; order.Invoice != nil {
				add("invoiced "+order.Currency, order.Invoice.Total)
			}
			for _, note := range order.CreditNotes {
				add("credited "+order.Currency, note.Total)
			}
		}
		after = page.Next
	}
	for shop, currency := range shops {
		var statement struct{ Balance string }
		a.call(http.MethodGet, "/shops/"+shop+"/statement", "", "", http.StatusOK, &statement)
		add("owed "+currency, statement.Balance)
	}
	var rice apiStock
	a.call(http.MethodGet, "/stock/LIM/RICE", "", "", http.StatusOK, &rice)
	totals["rice"] = int64(rice.OnHand)
	return totals
}

// Each release adds its database with `make stored-database`. Once released, none is changed or removed.
func TestTheDatabaseOfEveryReleaseStillOpens(t *testing.T) {
	t.Parallel()
	files, _ := filepath.Glob(filepath.Join(testenv.Root(), "cmd/surtido/testdata/schema-*.backup"))
	if len(files) == 0 {
		t.Fatal("no database is stored")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			var want map[string]int64
			content, err := os.ReadFile(strings.TrimSuffix(file, ".backup") + ".json")
			must(t, err)
			must(t, json.Unmarshal(content, &want))

			i := testenv.NewInstallation(t)
			i.DatabaseURL = testenv.EmptyDatabase(t)
			i.Must("restore", file)
			i.Must("verify")
			a := api{t, i.Start("demo").Ready(), strings.TrimSpace(i.Must("token", "create", "--user", "admin"))}
			if got := a.totals(); !reflect.DeepEqual(got, want) {
				t.Errorf("the totals are %v, and were %v", got, want)
			}
			if !opensSession(t, a.url+"/login", url.Values{"login": {"clerk"}, "password": {clerkPassword}}) {
				t.Error("a stored password no longer works")
			}
			a.follow("", a.place("in a later release", 4).ID)
			i.Must("verify")
		})
	}
}
