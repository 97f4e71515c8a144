package handlers

import (
	"encoding/json"
	"net/http"
	"strings"

	"surtido/static"
	"surtido/store/catalog"
	"surtido/views/messages"
	"surtido/views/selling"
	"surtido/views/ui"
	"surtido/web"
)

// territory is a seller's shops, and the version of each part of their prices.
type territory struct {
	Shops     []phoneShop             `json:"shops"`
	Partial   bool                    `json:"partial"`
	Countries map[string]phoneCountry `json:"countries"`
}

// phoneShop is kept on the phone as it is, and each field is offered to the offline screen's templates.
type phoneShop struct {
	ID       int64  `json:"id"`
	Code     string `json:"code"`
	Name     string `json:"name"`
	Initials string `json:"initials"`
	Place    string `json:"place"`
	Country  string `json:"country"`
	Blocked  bool   `json:"blocked"`
	Search   string `json:"search"`

	Usual []string           `json:"usual,omitempty"`
	Stop  *selling.PhoneStop `json:"stop,omitempty"`
}

type phoneCountry struct {
	Money messages.MoneyStyle `json:"money"`
	Parts map[string]string   `json:"parts"`
}

func phoneShopOf(shop catalog.Shop) phoneShop {
	return phoneShop{
		ID: shop.ID, Code: shop.Code, Name: shop.Name, Initials: ui.InitialsOf(shop.Name), Place: ui.Dotted(shop.Code, shop.Address),
		Country: shop.Country, Blocked: shop.Blocked, Search: strings.Join([]string{shop.Name, shop.Code, shop.TaxID, shop.Phone, shop.Address}, " "),
	}
}

func (s *screens) showTerritory(prices priceParts) web.Handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		owner, err := web.FormInt(r, "owner")
		if err != nil {
			return err
		}
		if err := requireOwner(r, owner); err != nil {
			return err
		}
		shops, more, err := s.store.Catalog.PhoneShops(r.Context(), web.Actor(r))
		if err != nil {
			return err
		}
		all := territory{Shops: make([]phoneShop, len(shops)), Partial: more, Countries: map[string]phoneCountry{}}
		for i, shop := range shops {
			all.Shops[i] = phoneShopOf(shop)
			if _, listed := all.Countries[shop.Country]; listed {
				continue
			}
			parts, err := prices.of(r.Context(), s.store.Catalog, web.Actor(r), shop.Country)
			if err != nil {
				return err
			}
			versions := make(map[string]string, len(parts))
			for name, part := range parts {
				versions[name] = part.Fingerprint
			}
			all.Countries[shop.Country] = phoneCountry{messages.MoneyStyleOf(shop.Country), versions}
		}
		if err := s.addRounds(r, shops, all.Shops); err != nil {
			return err
		}
		text, err := json.Marshal(all)
		if err == nil {
			static.NewContent("application/json", text).ServeHTTP(w, r)
		}
		return err
	}
}
