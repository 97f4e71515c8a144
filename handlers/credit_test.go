package handlers_test

import (
	"net/http"
	"testing"

	"surtido/handlers/handlerstest"
	"surtido/store/storetest"
)

func TestSellingOnCreditThroughTheAPI(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	s.Exec(`UPDATE shops SET credit_limit = 2000, terms_days = 15 WHERE code = 'T1'`)
	erp := s.WithToken("manager")
	post := func(path, key, body string) handlerstest.Answer {
		return erp.With("Idempotency-Key", key).JSON(http.MethodPost, "/api/v1"+path, body)
	}
	const order = `{"shop": "T1", "lines": [{"sku": "B", "units": 1}]}`
	post("/orders", "1", order).Want(201)
	post("/orders", "2", order).Want(409, "credit.short", "owes PEN", "11.80", "8.20 left")
	s.Drain()
	for range 2 {
		post("/shops/t1/payments", "3", `{"amount": "15", "method": "transfer"}`).Want(201, `"id":"1"`, `"reference":"F-LIM-000001","amount":"11.80"`, `"in_favour":"3.20"`)
	}
	for _, body := range []string{`{"amount": "0"}`, `{"amount": "-1"}`, `{"amount": "1.005"}`, `{"amount": 1}`, `{"amount": "1", "invoice": "X"}`} {
		post("/shops/T1/payments", "4", body).Want(422)
	}
	post("/shops/T1/refunds", "4", `{"amount": "3.21"}`).Want(409)
	post("/orders", "2", order).Want(201)
	erp.Get("/api/v1/shops/T1/statement").Want(200, `"balance":"-3.20"`, `"uninvoiced":"11.80"`, `"credit_left":"11.40"`, `"unpaid":[]`)
	for range 2 {
		post("/payments/1/reversal", "5", `{"reason": "bounced"}`).Want(200, `"reversed":true`, `"applied":[]`)
	}
	post("/payments/1/reversal", "6", "").Want(409)
	erp.Get("/api/v1/shops/T1/statement?limit=1").Want(200, `"not_due":"11.80"`, `"credit_left":"0.00"`, `"reverses":"1"`, `"next":`)
	erp.Get("/api/v1/shops/T1/statement?after=x").Want(422)
}

func TestAnAccountIsSeenAndPaidOnlyByItsOwn(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	s.Ready("T3", storetest.Units("A", 10))
	vendor := s.SignIn("vendor")
	vendor.Get("/accounts?only=owing").Want(200, "Tienda Don José", "35.700")
	vendor.Get("/accounts/3/payment?invoice=f-bog-000001").Want(200, `value="35700.00"`)
	vendor.Post("/accounts/3/payment", "key", "k", "amount", "mucho", "note", "rent").Want(422, `value="mucho"`, `value="rent"`, `value="k"`)
	for range 2 {
		vendor.Post("/accounts/3/payment", "key", "k", "amount", "10.000", "note", "=1+1").Want(http.StatusSeeOther)
	}
	vendor.Post("/accounts/3/payment", "key", "k", "amount", "20.000").Want(409, "already recorded")
	vendor.Get("/accounts/3").Want(200, "25.700", `href="/documents/F-BOG-000001"`, `href="/payments/1"`)
	vendor.Get("/accounts/3/export?format=csv").Want(200, "COP,-10000.00,25700.00,Cash,Vendor,'=1+1", "COP,35700.00,35700.00")

	for _, login := range []string{"other", "shopkeeper"} {
		stranger := s.SignIn(login)
		for _, path := range []string{"/accounts/3", "/accounts/3/export", "/payments/1", "/api/v1/payments/1", "/api/v1/shops/T3/statement"} {
			stranger.Get(path).Want(404)
		}
	}
	other := s.SignIn("other")
	other.Post("/accounts/3/payment", "amount", "1").Want(404)
	other.Post("/payments/1/reversal").Want(404)
	vendor.Post("/payments/1/reversal", "key", "a").Want(http.StatusSeeOther)
	vendor.Post("/payments/1/reversal", "key", "b").Want(409, "already been reversed")
}
