package handlers

import (
	"cmp"
	"net/http"
	"slices"

	"surtido/internal/table"
	"surtido/store/catalog"
	"surtido/store/model"
	screen "surtido/views/catalog"
	"surtido/web"
)

func (s *screens) listPrices(w http.ResponseWriter, r *http.Request) error {
	actor := web.Actor(r)
	country := cmp.Or(web.FormText(r, "country"), catalog.CountriesOf(actor)[0])
	prices, err := s.store.Catalog.Prices(r.Context(), actor, country, catalog.PriceFilter(r.FormValue("only")), productQuery(r))
	if err != nil {
		return err
	}
	return renderList(w, r, screen.PriceList(country, prices), screen.PriceResults(prices))
}

func (s *screens) pricesOfPath(r *http.Request) ([]catalog.Price, error) {
	id, err := web.PathID(r, "id")
	if err != nil {
		return nil, err
	}
	return s.store.Catalog.PricesOf(r.Context(), web.Actor(r), id)
}

func (s *screens) openPrice(r *http.Request) (record, error) {
	return s.priceRecord(r, func(f recordForm, price catalog.Price) error {
		return saveOne(f, s.store.Catalog.SavePrices, catalog.PriceChange{
			SKU: price.Product.SKU, Country: price.Country, Version: f.version(),
			Price: required(f, "price", moneyOf(price.Country)), TaxRate: nullable(f, "tax_rate", table.Typed.Percent),
		})
	})
}

func (s *screens) openWithdrawal(r *http.Request) (record, error) {
	return s.priceRecord(r, func(f recordForm, price catalog.Price) error {
		return s.store.Catalog.WithdrawPrice(r.Context(), web.Actor(r), catalog.Withdrawal{
			ProductID: price.Product.ID, Country: price.Country, Version: f.version(),
		})
	})
}

func (s *screens) priceRecord(r *http.Request, save func(recordForm, catalog.Price) error) (record, error) {
	prices, err := s.pricesOfPath(r)
	if err != nil {
		return record{}, err
	}
	at := slices.IndexFunc(prices, func(p catalog.Price) bool { return p.Country == r.PathValue("country") })
	if at < 0 {
		return record{}, model.NotFound("error.not_found")
	}
	editor := screen.EditPrice(r.Context(), prices[at], prices)
	return record{editor, func(f recordForm) (string, error) { return editor.Path(), save(f, prices[at]) }}, nil
}
