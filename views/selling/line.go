package selling

import (
	"fmt"
	"strconv"

	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/orders"
)

// TermsFormat is how the cart's form carries a line's price, tax rate, case size and discount. They share a field
// because net/url reads at most 10,000, and an order may have model.MaxLines lines.
const TermsFormat = "%d/%d/%d/%d"

// line is a product with the quantity of it in a shop's cart, which may be none.
type line struct {
	orders.CartLine
	shop catalog.Shop
}

func (l line) id() string { return "product-" + strconv.FormatInt(l.ProductID, 10) }

func (l line) terms() string {
	return fmt.Sprintf(TermsFormat, l.Price, l.TaxRate, l.UnitsPerCase, l.Discount)
}

func (l line) money(minor int64) model.Money { return moneyOf(l.shop, minor) }

func moneyOf(shop catalog.Shop, minor int64) model.Money {
	return model.Money{Minor: minor, Currency: shop.Currency()}
}

// linesOf gives each offer the quantity that the cart has of it.
func linesOf(cart orders.Cart, offers []catalog.Offer) []line {
	inCart := make(map[int64]orders.CartLine, len(cart.Lines))
	for _, each := range cart.Lines {
		inCart[each.ProductID] = each
	}
	lines := make([]line, len(offers))
	for i, offer := range offers {
		cartLine, ok := inCart[offer.ID]
		if !ok {
			quote := model.Quote{Price: offer.Price, TaxRate: offer.TaxRate, UnitsPerCase: int64(offer.UnitsPerCase), Discount: offer.Discount}
			cartLine = orders.CartLine{
				Line:    model.Line{ProductID: offer.ID, SKU: offer.SKU, Name: offer.Name, Quote: quote},
				Offered: true, Available: offer.Available,
			}
		}
		lines[i] = line{cartLine, cart.Shop}
	}
	return lines
}
