package handlers_test

import (
	"net/http"
	"strings"
	"testing"

	"surtido/handlers/handlerstest"
	"surtido/internal/testenv"
	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/shipping"
	"surtido/store/storetest"
)

// wantDocument checks that a document's page and its PDF both say these things, and returns the paper and the file.
func wantDocument(t *testing.T, client *handlerstest.Client, number string, texts ...string) string {
	t.Helper()
	page := client.Get(model.DocumentPath(number))
	_, paper, _ := strings.Cut(page.Body, "<article")
	page.Body, _, _ = strings.Cut(strings.ReplaceAll(paper, "\u00a0", " "), "</article>")
	page.Want(http.StatusOK, texts...)
	file := client.Get(model.DocumentPath(number) + "/pdf").Want(http.StatusOK)
	printed := testenv.ReadPDF(t, []byte(file.Body))[0].String()
	for _, text := range texts {
		if !strings.Contains(printed, text) {
			t.Errorf("%q is not in %s", text, printed)
		}
	}
	return page.Body + file.Body
}

func TestDocumentsReadTheSameForEver(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	admin, vendor := s.SignIn("admin"), s.SignIn("vendor")
	edit(admin, "/company/CO", "legal_name", "Cóndor <S.A.S.>", "tax_id", "800.197.268-4", "footer", "Pague a tiempo").Want(http.StatusSeeOther)
	edit(admin, "/catalog/shops/3", "tax_id", "52123456", "address", "Calle Ñapa 1").Want(http.StatusSeeOther)
	order := s.Mark(s.Ready("T3", storetest.Units("C", 10)), shipping.Ship, shipping.Deliver)
	giveBack := func(units int64) error {
		_, err := s.Shipping.Return(t.Context(), model.System, "", shipping.Return{Target: s.Target(order), Lines: []shipping.Back{{SKU: "C", Units: units}}})
		return err
	}
	s.Must(giveBack(4))
	if giveBack(7) == nil {
		t.Error("7 came back, of the 6 that were left")
	}
	read := func(client *handlerstest.Client) string {
		parties := []string{"Cóndor <S.A.S.>", "NIT 800.197.268-4", "Tienda Don José", "NIT 52123456", "Calle Ñapa 1", "Pague a tiempo", "Not a fiscal document"}
		return wantDocument(t, client, "F-BOG-000001", append(parties, "Leche entera", "30 days", "IVA 19% on $ 20.000", "$ 23.800")...) +
			wantDocument(t, client, "NC-BOG-000001", append(parties, "F-BOG-000001", "Goods returned", "$ 8.000", "$ 9.520")...)
	}
	before := read(vendor)

	edit(admin, "/company/CO", "legal_name", "Nueva", "tax_id", "1", "footer", "").Want(http.StatusSeeOther)
	edit(admin, "/catalog/shops/3", "name", "Otra Dueña", "tax_id", "777777", "address", "Lejos", "terms_days", "0").Want(http.StatusSeeOther)
	s.Exec(`UPDATE products SET name = 'Otro', units_per_case = 2; UPDATE prices SET price = 100; UPDATE countries SET tax_rate = 500;
		UPDATE warehouses SET name = 'Otra', time_zone = 'Pacific/Kiritimati'`)
	s.Must(giveBack(6))
	if read(admin) != before {
		t.Error("the documents have changed")
	}
	wantDocument(t, vendor, "NC-BOG-000002", "Nueva", "Tienda Don José", "NIT 52123456", "$ 14.280")

	next := s.Ready("T3", storetest.Units("C", 10))
	_, err := s.Orders.Cancel(t.Context(), model.System, next.ID, "")
	s.Must(err)
	wantDocument(t, vendor, "F-BOG-000002", "Nueva", "Otra Dueña", "NIT 777777", "Cash", "$ 10,50")
	wantDocument(t, vendor, "NC-BOG-000003", "Order cancelled", "F-BOG-000002", "$ 10,50")
	vendor.Get("/orders/1").Want(http.StatusOK, `href="/documents/F-BOG-000001"`, `href="/documents/NC-BOG-000002"`)
	s.Verify()
}

func TestADocumentIsForThoseWhoSeeItsOrder(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	text := catalog.Set[string]
	_, err := s.Catalog.SaveWarehouses(t.Context(), catalog.Batch{Actor: model.System}, []catalog.WarehouseChange{{Code: "ñ/1?", Name: text("Sur"), Country: text("PE")}})
	s.Must(err)
	s.Exec(`UPDATE shops SET warehouse_id = 3 WHERE key = 'T1'; UPDATE users SET country = 'CO' WHERE login = 'support'`)
	s.SetStock("ñ/1?", "A", 1)
	order := s.Ready("T1", storetest.Units("A", 1))
	s.Ready("T2", storetest.Units("A", 1))

	path := order.Document(model.Invoice).Path()
	for login, status := range map[string]int{
		"vendor": 200, "shopkeeper": 200, "viewer": 200, "warehouse": 200, "manager": 200, "security": 200, "other": 404, "support": 404,
	} {
		client := s.SignIn(login)
		for _, each := range []string{"/orders/1", path, path + "/pdf", order.Wire().Invoice.PDF} {
			client.Get(each).Want(status)
		}
	}
	shopkeeper := s.SignIn("shopkeeper")
	for _, number := range []string{"F-LIM-000001", "F-LIM-000002", order.Waybill(), "\x00\xff"} {
		shopkeeper.Get(model.DocumentPath(number)).Want(http.StatusNotFound, "wasn't found")
	}
	file := s.WithToken("viewer").Get("/api/v1/documents/f-lim-000001/pdf").Want(http.StatusOK, "%PDF-")
	if kind, name := file.Header.Get("Content-Type"), file.Header.Get("Content-Disposition"); kind != "application/pdf" || name != "attachment; filename=F-LIM-000001.pdf" {
		t.Errorf("got %s, %s", kind, name)
	}
}

func TestAnAdminEditsTheCompany(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	admin := s.SignIn("admin")
	admin.Get("/company").Want(http.StatusOK, "Not filled in")
	opened := admin.Get("/company/PE")
	edit(admin, "/company/PE", "legal_name", " ", "phone", "555").Want(http.StatusUnprocessableEntity, "Legal name can't be empty", `value="555"`)
	edit(admin, "/company/PE", "legal_name", "A", "footer", "\x00").Want(http.StatusUnprocessableEntity)
	edit(admin, "/company/PE", "legal_name", "Cóndor", "tax_id", "20512333790").Want(http.StatusSeeOther)
	admin.Get("/company/PE").Want(http.StatusOK, "20512333790", "check digit doesn't match")
	admin.Post("/company/PE", filled(opened, "legal_name", "Tardía")...).Want(http.StatusConflict, "Cóndor", "Tardía")
	admin.Get("/company/AR").Want(http.StatusNotFound)
	if saved := s.Number(`SELECT count(*) FROM company_details WHERE legal_name <> ''`); saved != 1 {
		t.Errorf("%d edits were saved", saved)
	}
}

func TestTheCartTheAPIAndThePDFHaveOneTotal(t *testing.T) {
	t.Parallel()
	s := handlerstest.Start(t)
	s.Exec(`UPDATE warehouses SET country = 'MX' WHERE key = 'LIM'; INSERT INTO prices (product_id, country, price) VALUES (1, 'MX', 34835)`)
	campaign := storetest.Campaign(storetest.Off(400, "A"))
	campaign.Country = "MX"
	s.Launch(campaign)
	vendor := s.SignIn("vendor")
	_, err := s.Orders.SetCartLines(t.Context(), vendor.Actor, orders.CartKey{Shop: "T1"}, storetest.Units("A", 16))
	s.Must(err)
	vendor.Get("/shops/1/cart").Want(http.StatusOK, "$5,350.66", "$856.11", "$6,206.77")
	s.Ready("T1", storetest.Units("A", 16))
	vendor.Get("/api/v1/orders/1").Want(http.StatusOK, `"net":"5350.66"`, `"tax":"856.11"`, `"total":"6206.77"`)
	wantDocument(t, vendor, "F-LIM-000001", "4%", "-$222.94", "$5,350.66", "$856.11", "$6,206.77")
}
