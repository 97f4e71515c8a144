package handlers_test

import (
	"net/http"
	"slices"
	"testing"

	"surtido/handlers/handlerstest"
	"surtido/store/model"
	"surtido/store/shipping"
	"surtido/store/storetest"
)

// campaignForm is a good form, with these fields changed.
func campaignForm(changed ...string) []string {
	fields := []string{
		"name", "Verano", "country", "MX", "starts", "2020-01-01T00:00", "ends", "2099-01-01T00:00", "version", "1",
		"rate", "4", "skus", "a\r\n\r\n", "min_net", "6000", "sku", "C", "units", "2", "quantity", "10",
	}
	for pair := range slices.Chunk(changed, 2) {
		fields[slices.Index(fields, pair[0])+1] = pair[1]
	}
	return fields
}

func TestTheCampaignFormKeepsWhatItRefuses(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	manager := s.SignIn("manager")
	for _, ends := range []string{"2020-01-01T00:00", "2019-12-31T23:59"} {
		manager.Post("/campaigns", campaignForm("ends", ends)...).Want(http.StatusBadRequest, "must start before it ends", ends, "Verano", "6000")
	}
	for _, field := range []string{"name", "country", "starts", "ends", "rate", "skus", "min_net", "sku", "units", "quantity"} {
		for _, bad := range []string{"", unstorable} {
			manager.Post("/campaigns", campaignForm(field, bad)...).Want(http.StatusUnprocessableEntity)
		}
	}
	manager.Post("/campaigns", campaignForm("rate", "42949676.96")...).Want(http.StatusUnprocessableEntity)
	manager.Get("/campaigns").Want(http.StatusOK, "No campaigns yet")

	for range 2 {
		manager.Post("/campaigns", append(campaignForm(), "key", "once")...).Want(http.StatusSeeOther)
	}
	manager.Get("/campaigns/2").Want(http.StatusNotFound)
	manager.Get("/campaigns/1/edit").Want(http.StatusOK, "6000.00")
	manager.Post("/campaigns/1", campaignForm("name", "Theirs")...).Want(http.StatusSeeOther)
	manager.Post("/campaigns/1", campaignForm("name", "Mine")...).Want(http.StatusConflict, "As it is now: Theirs", "Mine", `name="version" value="2"`)
	manager.Post("/campaigns/1/end").Want(http.StatusSeeOther)
	manager.Get("/campaigns").Want(http.StatusOK, "Theirs", "Ended early", "10 of 10")
}

func TestTheCartAndTheAPIHaveOneTotal(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	s.Exec(`UPDATE warehouses SET country = 'MX', time_zone = 'America/Tijuana' WHERE key = 'LIM';
		INSERT INTO prices (product_id, country, price) VALUES (1, 'MX', 34835)`)
	s.SignIn("manager").Post("/campaigns", campaignForm()...).Want(http.StatusSeeOther)
	vendor := s.SignIn("vendor")
	vendor.Post("/shops/1/cart/lines", "sku", "A", "units", "16").Want(http.StatusOK)
	vendor.Get("/shops/1/cart").Want(http.StatusOK, "$5,350.66", "$856.11", "$6,206.77", "% off", "Add $649.34 before tax to win 2 × Leche entera")

	program := s.WithToken("manager")
	var order model.OrderJSON
	program.With("Idempotency-Key", "k").JSON(http.MethodPost, "/api/v1/orders", `{"shop": "T1", "lines": [{"sku": "A", "units": 16}]}`).Want(http.StatusCreated)
	s.Drain()
	program.Get("/api/v1/orders/1").Want(http.StatusOK).Decode(&order)
	got := []string{order.Lines[0].Discount, order.Lines[0].Net, order.Net, order.Tax, order.Total, order.Invoice.Total}
	if !slices.Equal(got, []string{"4", "5350.66", "5350.66", "856.11", "6206.77", "6206.77"}) {
		t.Errorf("the API gives %q", got)
	}
	program.JSON(http.MethodPost, "/api/v1/orders/1/cancel", `{"reason": "x"}`).Want(http.StatusOK).Decode(&order)
	if order.CreditNotes[0].Total != "6206.77" {
		t.Errorf("the credit note is %+v", order.CreditNotes)
	}
}

func TestAPrizeIsSettledOnceByPageOrAPI(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	s.Launch(storetest.Campaign(nil, storetest.Prizes(1, 2, "C", 1000)))
	s.Mark(s.Ready("T1", storetest.Units("B", 1)), shipping.Ship)
	s.Place(model.System, "T2", storetest.Units("B", 1))
	s.SignIn("other").Get("/orders/2").Want(http.StatusOK, "didn't win the prize", "The prizes have run out.")

	warehouse, program := s.SignIn("warehouse"), s.WithToken("warehouse")
	warehouse.Get("/dispatch/notes?order=1").Want(http.StatusOK, "Prize, free of charge", "Leche entera")
	warehouse.Get("/prizes?q=lim").Want(http.StatusOK, "Bodega Rosita", "2 × Leche entera")
	program.Get("/api/v1/prizes?state=won&campaign=1").Want(http.StatusOK, `"order_id":"1"`, `"quantity":2`)
	for range 2 {
		program.JSON(http.MethodPost, "/api/v1/orders/1/prizes/1/hand-over", "").Want(http.StatusOK, `"state":"handed_over"`)
	}
	program.JSON(http.MethodPost, "/api/v1/orders/1/prizes/1/return", "").Want(http.StatusConflict)
	warehouse.HTMX().Post("/orders/1/prizes/1/return").Want(http.StatusConflict, "already been handed over", "Handed over")
	warehouse.HTMX().Post("/dispatch/"+string(shipping.UndoShipping)+"?only=1").Want(http.StatusConflict, "already been handed over")
	warehouse.Get("/prizes").Want(http.StatusOK, "No prizes here")
	s.Verify()
}
