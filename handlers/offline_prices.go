package handlers

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"sync"
	"time"

	"surtido/static"
	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/web"
)

const (
	// A phone downloads prices in parts, so that one changed price costs it one part.
	productsInPart = 1000
	// However many phones ask, the database is asked this often. Placing an order checks its prices anyway.
	priceCheckInterval = time.Second
)

// priceParts keeps each country's prices ready to send.
type priceParts map[string]*countryPrices

type countryPrices struct {
	mu        sync.Mutex
	checkedAt time.Time
	stamp     string
	parts     map[string]*static.Content
}

func newPriceParts() priceParts {
	all := priceParts{}
	for _, country := range model.Countries {
		all[country.Code] = &countryPrices{}
	}
	return all
}

// of needs a country that the actor has a shop in.
func (p priceParts) of(ctx context.Context, from *catalog.Catalog, actor model.Actor, country string) (map[string]*static.Content, error) {
	kept := p[country]
	kept.mu.Lock()
	defer kept.mu.Unlock()
	if time.Since(kept.checkedAt) < priceCheckInterval {
		return kept.parts, nil
	}
	stamp, err := from.PriceBookStamp(ctx, actor, country)
	if err != nil {
		return nil, err
	}
	if stamp != kept.stamp {
		book, err := from.PriceBook(ctx, actor, country)
		if err != nil {
			return nil, err
		}
		kept.parts = splitBook(book)
	}
	kept.stamp, kept.checkedAt = stamp, time.Now()
	return kept.parts, nil
}

func splitBook(book []catalog.BookEntry) map[string]*static.Content {
	rows := map[string][][]any{}
	for _, e := range book {
		part := strconv.FormatInt(e.ID/productsInPart, 10)
		rows[part] = append(rows[part], []any{e.SKU, e.Name, e.Barcode, e.Category, e.Price, e.TaxRate, e.UnitsPerCase})
	}
	parts := make(map[string]*static.Content, len(rows))
	for part, products := range rows {
		text, _ := json.Marshal(products) // Texts and integers always can be.
		parts[part] = static.NewContent("application/json", text)
	}
	return parts
}

func (s *screens) showPricePart(prices priceParts) web.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		country := r.PathValue("country")
		if prices[country] == nil {
			return model.NotFound("error.not_found")
		}
		if err := s.store.Catalog.RequirePricesOf(r.Context(), web.Actor(r), country); err != nil {
			return err
		}
		parts, err := prices.of(r.Context(), s.store.Catalog, web.Actor(r), country)
		if err != nil {
			return err
		}
		part, found := parts[r.PathValue("part")]
		if !found {
			return model.NotFound("error.not_found")
		}
		w.Header().Set("Part-Version", part.Fingerprint)
		part.ServeHTTP(w, r)
		return nil
	}
}
