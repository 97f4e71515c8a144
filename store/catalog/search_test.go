package catalog_test

import (
	"fmt"
	"testing"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/model"
)

// search reads every page, two products at a time.
func (f fixture) search(text string) (skus []string) {
	query := catalog.ProductQuery{Text: text, Limit: 2}
	for {
		page := must(f.Products(f.ctx, model.System, query))
		skus = append(skus, db.Column(page.Items, func(p catalog.Product) string { return p.SKU })...)
		if query.After = page.Next; page.Next == "" {
			return skus
		}
	}
}

func TestProductSearch(t *testing.T) {
	f := newFixture(t)
	f.products(
		product("C1", "Café Drip", "7701234000011"), product("C2", "AZÚCAR para cafe 100%", "012345678905"),
		product("G1", "Galletas saladas", ""), product("S2", "Salsa Ñam's", ""), product("S1", "Sal fina", ""),
		product("sal", "Zumo", ""), product("A1", "Ensalada", ""),
	)
	for text, want := range map[string][]string{
		"cafe":           {"C1", "C2"},
		"CAFÉ":           {"C1", "C2"},
		"cafe\u0301":     {"C1", "C2"},
		" drip  café ":   {"C1"},
		"cafe-drip":      {"C1"},
		"ÑAMS":           {"S2"},
		"Sal":            {"sal", "S1", "S2", "G1", "A1"},
		"7701234000011":  {"C1"},
		"0012345678905":  {"C2"},
		"%":              {"C2"},
		"_":              nil,
		"caf\x00\xffe ?": nil,
		"":               {"C2", "C1", "A1", "G1", "S1", "S2", "sal"},
	} {
		if got := f.search(text); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%q found %v, want %v", text, got, want)
		}
	}
}

func TestAProductWithNoBarcodeIsNoExactMatchForZero(t *testing.T) {
	f := newFixture(t)
	f.products(product("A", "Arroz 500 g", ""), product("B", "0 azúcar", "77"))
	if got := fmt.Sprint(f.search("0")); got != "[B A]" {
		t.Errorf("found %s", got)
	}
}

func TestOffersAreOfTheShopsCountryAndWarehouse(t *testing.T) {
	f := newFixture(t)
	f.products(product("A", "Arroz", ""), product("B", "Bocadillo", ""), product("C", "Chicha", ""))
	f.prices(
		catalog.PriceChange{SKU: "A", Country: "CO", Price: 100, TaxRate: catalog.Set(new(int64(0)))},
		catalog.PriceChange{SKU: "B", Country: "CO", Price: 200}, catalog.PriceChange{SKU: "C", Country: "PE", Price: 300},
	)
	f.shops(shop("T1", "Uno", "MDE", "ana"))
	f.exec(`INSERT INTO stock (warehouse_id, product_id, on_hand, reserved) SELECT w.id, p.id, 10 * w.id, 3 FROM warehouses w, products p WHERE p.key = 'A'`)

	offers := must(f.Offers(f.ctx, model.Actor{ID: 1, Role: model.RoleVendor}, " t1", catalog.ProductQuery{}))
	f.gives(db.Column(offers.Items, func(o catalog.Offer) string {
		return fmt.Sprint(o.SKU, " ", o.Currency, " ", o.Price, o.TaxRate, o.Available)
	}), "A COP 100 0 17", "B COP 200 19 0")
	f.gives(must(f.Categories(f.ctx, model.System, "MX")))

	if _, err := f.Offers(f.ctx, model.Actor{ID: 2, Role: model.RoleVendor}, "T1", catalog.ProductQuery{}); !model.IsKind(err, model.KindNotFound) {
		t.Errorf("another vendor got %v", err)
	}
}

func TestEachActorSeesOnlyTheirShops(t *testing.T) {
	f := newFixture(t)
	f.shops(shop("T1", "Zulia", "BOG", "ana"), shop("T2", "Ábaco", "MDE", "beto"), shop("T3", "Mirador", "LIM", "ana"), shop("T4", "Mirador", "BOG", ""))
	for _, c := range []struct {
		actor             model.Actor
		shops, warehouses string
	}{
		{model.Actor{ID: 1, Role: model.RoleVendor}, "[T3 T1]", "[BOG LIM]"},
		{model.Actor{ID: 9, Role: model.RoleShopkeeper, ShopID: 2}, "[T2]", "[MDE]"},
		{model.Actor{ID: 9, Role: model.RoleShopkeeper}, "[]", "[]"},
		{model.Actor{ID: 9, Role: model.RoleViewer, Country: "CO"}, "[T2 T4 T1]", "[BOG MDE]"},
		{model.Actor{ID: 9, Role: model.RoleManager}, "[T2 T3 T4 T1]", "[BOG MDE LIM]"},
	} {
		var shops []string
		for query := (catalog.ShopQuery{Limit: 1}); ; {
			page := must(f.Shops(f.ctx, c.actor, query))
			shops = append(shops, db.Column(page.Items, func(s catalog.Shop) string { return s.Code })...)
			if query.After = page.Next; page.Next == "" {
				break
			}
		}
		warehouses := db.Column(must(f.Warehouses(f.ctx, c.actor)), func(w catalog.Warehouse) string { return w.Code })
		f.gives([]string{fmt.Sprint(shops), fmt.Sprint(warehouses)}, c.shops, c.warehouses)
	}
	if found := must(f.Shops(f.ctx, model.System, catalog.ShopQuery{Text: "abaco"})).Items; len(found) != 1 || found[0].VendorName != "Beto" {
		t.Errorf("found %v", found)
	}
	if _, err := f.Shops(f.ctx, model.Actor{}, catalog.ShopQuery{}); !model.IsKind(err, model.KindForbidden) {
		t.Errorf("nobody got %v", err)
	}
}
