package handlers_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"surtido/handlers/handlerstest"
	"surtido/internal/testenv"
	"surtido/static"
	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/storetest"
)

// draftLine is a draft's line of product A or B, at its price in Peru.
func draftLine(sku string, units int) string {
	terms := map[string]string{"A": `"price":250,"unitsPerCase":1`, "B": `"price":1000,"unitsPerCase":4`}[sku]
	return fmt.Sprintf(`{"sku":%q,"units":%d,"taxRate":1800,%s}`, sku, units, terms)
}

func sendDraft(phone *handlerstest.Client, id, shop string, lines ...string) handlerstest.Answer {
	body := fmt.Sprintf(`{"id":"%s","owner":%d,"shop":"%s","lines":[%s]}`, id, phone.Actor.ID, shop, strings.Join(lines, ","))
	return phone.JSON(http.MethodPost, "/offline/drafts/order", body)
}

func TestADraftMakesOneOrderOnTheTermsShownOrNone(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	phone := s.SignIn("vendor")
	var tabs sync.WaitGroup
	answers := make([]handlerstest.Answer, 4)
	for i := range answers {
		tabs.Go(func() { answers[i] = sendDraft(phone, "one", "T1", draftLine("A", 2), draftLine("B", 0)) })
	}
	tabs.Wait()
	for _, answer := range answers {
		answer.Want(http.StatusOK, `"path":"/orders/1"`, "5.90")
	}

	s.Exec(`UPDATE prices SET price = 300 WHERE price = 250`)
	s.Exec(`UPDATE shops SET blocked = true WHERE code = 'T3'`)
	sendDraft(phone, "one", "T1", draftLine("A", 2)).Want(http.StatusOK, `"path":"/orders/1"`)
	refused := func(answer handlerstest.Answer, texts ...string) {
		t.Helper()
		answer.Want(http.StatusOK, append(texts, `{"refusal":`)...)
	}
	refused(sendDraft(phone, "one", "T1", draftLine("A", 3)), "offline.already_placed")
	refused(sendDraft(phone, "two", "T1", draftLine("A", 1), draftLine("B", 1)), "order.prices_changed", `"sku":"A","terms":{"price":300,`)
	refused(sendDraft(phone, "two", "T1", draftLine("B", 101)), "order.short", `"available":100`)
	refused(sendDraft(phone, "two", "T2", draftLine("B", 1)), "catalog.unknown_shop")
	refused(sendDraft(phone, "two", "T3", `{"sku":"A","units":1,"price":300000,"taxRate":1900,"unitsPerCase":1}`), "order.shop_blocked")
	refused(sendDraft(phone, "", "T1", draftLine("B", 1)))
	refused(sendDraft(phone, `\u0000`, `\u0000`, `{"sku":"\u0000","units":1}`))
	refused(sendDraft(phone, "two", "T1", `{"sku":"B","cases":9223372036854775807,"units":-1}`))
	s.Exec(`UPDATE shops SET credit_limit = 100, terms_days = 30 WHERE code = 'T1'`)
	refused(sendDraft(phone, "two", "T1", draftLine("B", 1)), `"code":"credit.`)

	s.Exec(`UPDATE shops SET credit_limit = NULL WHERE code = 'T1'`)
	s.Launch(storetest.Campaign(storetest.Off(1000, "B")))
	sendDraft(phone, "two", "T1", draftLine("B", 1)).Want(http.StatusOK, `{"receipt":`, "10.62")

	next := s.SignIn("shopkeeper")
	next.Actor = phone.Actor
	sendDraft(next, "three", "T1", draftLine("B", 1)).Want(http.StatusConflict, "offline.other_owner")
	next.Get(fmt.Sprint("/offline/shops?owner=", phone.Actor.ID)).Want(http.StatusConflict)
	if orders := s.Number(`SELECT count(*) FROM orders`); orders != 2 {
		t.Errorf("%d orders", orders)
	}
}

func TestAPhoneDownloadsOnlyWhatChanged(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	s.Exec(`INSERT INTO products (sku, key, name) SELECT 'P' || n, 'P' || n, 'Producto ' || n FROM generate_series(1, 2500) n`)
	s.Exec(`INSERT INTO prices (product_id, country, price) SELECT id, 'PE', id FROM products WHERE sku LIKE 'P%'`)
	phone := s.SignIn("shopkeeper")
	path := fmt.Sprint("/offline/shops?owner=", phone.Actor.ID)
	type territory struct {
		Shops     []struct{ Code string }
		Countries map[string]struct{ Parts map[string]string }
	}
	var before, after territory
	first := phone.Get(path).Want(http.StatusOK)
	first.Decode(&before)
	products := 0
	for part := range before.Countries["PE"].Parts {
		var rows [][]any
		phone.Get("/offline/prices/PE/" + part).Want(http.StatusOK).Decode(&rows)
		products += len(rows)
	}
	if len(before.Shops) != 1 || len(before.Countries) != 1 || products != 2503 {
		t.Fatalf("%d products, and %+v", products, before)
	}
	phone.Get("/offline/prices/CO/0").Want(http.StatusNotFound)

	again := phone.With("If-None-Match", first.Header.Get("ETag"))
	again.Get(path).Want(http.StatusNotModified)
	_, err := s.Catalog.SavePrices(t.Context(), catalog.Batch{Actor: model.System}, []catalog.PriceChange{{SKU: "A", Country: "PE", Price: 777}})
	s.Must(err)
	testenv.Eventually(t, "the new price is offered", func() bool { return again.Get(path).Status == http.StatusOK })
	again.Get(path).Decode(&after)
	for part, version := range after.Countries["PE"].Parts {
		if changed := version != before.Countries["PE"].Parts[part]; changed != (part == "0") {
			t.Errorf("part %s changed: %v", part, changed)
		}
	}
	phone.Get("/offline/prices/PE/0").Want(http.StatusOK, `["A","Arroz Costeño","","",777,1800,1]`)
}

func TestAPhoneLearnsWhoseDataToClear(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	phone := s.SignIn("vendor")
	ended, revoked := fmt.Sprintf(`"ended":[%d],"revoked":[]`, phone.Actor.ID), fmt.Sprintf(`"ended":[],"revoked":[%d]`, phone.Actor.ID)
	phone.Get("/offline/standing").Want(http.StatusOK, `"signedIn":true`, `"role":"vendor"`, `"ended":[],"revoked":[]`)
	for _, step := range [][2]string{
		{`UPDATE sessions SET expires_at = now(), device = 'key'`, `{"signedIn":false,"renew":false,"ended":[],"revoked":[]}`},
		{`UPDATE sessions SET ended_at = now()`, ended},
		{`UPDATE users SET blocked_at = now() WHERE login = 'vendor'`, revoked},
		{`UPDATE users SET blocked_at = NULL, role = 'viewer' WHERE login = 'vendor'`, revoked},
		{`UPDATE users SET role = 'vendor' WHERE login = 'vendor'`, ended},
		{`INSERT INTO devices (user_id, fingerprint, label, origin, ended_at) SELECT user_id, device, '', 'demo', now() FROM sessions`, revoked},
	} {
		s.Exec(step[0])
		phone.Get("/offline/standing").Want(http.StatusOK, step[1])
	}
	s.Anonymous().Get("/offline/standing").Want(http.StatusOK, `"ended":[],"revoked":[]`)
}

// It counts more than a first page needs: also the service worker, and all that it keeps for later.
func TestTheFirstLoadWeighsUnder100kB(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	phone := s.SignIn("vendor")
	var kept []string
	worker := phone.Get("/service-worker.js").Want(http.StatusOK).Body
	s.Must(json.Unmarshal([]byte(regexp.MustCompile(`\["/offline.*\]`).FindString(worker)), &kept))
	for _, address := range kept {
		if control := phone.Get(address).Want(http.StatusOK).Header.Get("Cache-Control"); control != static.KeptForEver {
			t.Errorf("%s is %q", address, control)
		}
	}
	for page, client := range map[string]*handlerstest.Client{"/login": s.Anonymous(), "/shops": phone, "/shops/1": phone} {
		all := append(static.AddressesIn([]byte(client.Get(page).Want(http.StatusOK).Body)), page, "/service-worker.js", static.URL("app.webmanifest"))
		all = append(all, kept...)
		slices.Sort(all)
		total := 0
		for _, address := range slices.Compact(all) {
			total += len(client.With("Accept-Encoding", "gzip").Get(address).Want(http.StatusOK).Body)
		}
		if t.Logf("%s: %d bytes", page, total); total >= 100_000 {
			t.Errorf("%s weighs %d bytes", page, total)
		}
	}
	if encoding := phone.With("Accept-Encoding", "gzip").With("Sec-Fetch-Site", "cross-site").Get("/shops").Header.Get("Content-Encoding"); encoding != "" {
		t.Errorf("a page that another site opened came as %s", encoding)
	}
}
