package selling

import (
	"context"

	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/views/ui"
)

// PhoneTerms is a model.Quote as a phone keeps it: before any discount.
type PhoneTerms struct {
	Price        int64      `json:"price"`
	TaxRate      model.Rate `json:"taxRate"`
	UnitsPerCase int64      `json:"unitsPerCase"`
}

// PhoneTermsOf converts a quote.
func PhoneTermsOf(quote model.Quote) PhoneTerms {
	return PhoneTerms{quote.Price, quote.TaxRate, quote.UnitsPerCase}
}

// PhoneLine is a line of a draft, with the terms that the phone showed.
type PhoneLine struct {
	SKU   string `json:"sku"`
	Name  string `json:"name"`
	Cases int64  `json:"cases"`
	Units int64  `json:"units"`
	PhoneTerms
}

// Wanted asks for the line on those terms, less whatever discount is in force.
func (l PhoneLine) Wanted() orders.Wanted {
	shown := model.Quote{Price: l.Price, TaxRate: l.TaxRate, UnitsPerCase: l.UnitsPerCase}
	return orders.Wanted{SKU: l.SKU, Cases: l.Cases, Units: l.Units, Shown: &shown, AnyDiscount: true}
}

func phoneLineOf(l orders.CartLine) PhoneLine {
	return PhoneLine{l.SKU, l.Name, l.Cases, l.Loose, PhoneTermsOf(l.Quote)}
}

// phoneCart is all of a cart that a phone needs to go on with it alone.
func phoneCart(cart orders.Cart) map[string]any {
	lines := make([]PhoneLine, len(cart.Lines))
	for i, each := range cart.Lines {
		lines[i] = phoneLineOf(each)
	}
	return map[string]any{"cart": cart.Token, "lines": lines}
}

func phoneShop(shop catalog.Shop) map[string]any {
	return map[string]any{"id": shop.ID, "code": shop.Code, "name": shop.Name, "country": shop.Country}
}

// worksOffline is false for staff, and for an amendment, which needs the order as it stands.
func worksOffline(ctx context.Context, cart orders.Cart) bool {
	return ui.OnPhone(ctx) && cart.Amends == 0
}

func cartScripts(ctx context.Context, cart orders.Cart) []string {
	if worksOffline(ctx, cart) {
		return []string{"cart.js", "phone_cart.js"}
	}
	return []string{"cart.js"}
}
