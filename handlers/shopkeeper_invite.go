package handlers

import (
	"net/http"

	"surtido/store/accounts"
	"surtido/store/catalog"
	"surtido/views/users"
	"surtido/web"
)

func (s *screens) listShopkeepers(w http.ResponseWriter, r *http.Request) error {
	shop, err := s.shopOf(r)
	if err != nil {
		return err
	}
	return s.renderShopkeepers(w, r, shop, accounts.NewShopkeeper{}, nil)
}

func (s *screens) inviteShopkeeper(w http.ResponseWriter, r *http.Request) error {
	shop, err := s.shopOf(r)
	if err != nil {
		return err
	}
	typed := accounts.NewShopkeeper{ShopID: shop.ID, Name: r.PostFormValue("name"), Phone: r.PostFormValue("phone")}
	login, err := s.store.Accounts.AddShopkeeper(r.Context(), web.Actor(r), r.PostFormValue("key"), typed)
	if err != nil {
		return s.renderShopkeepers(w, r, shop, typed, err)
	}
	return s.renderShopkeeperCode(w, r, shop, login)
}

func (s *screens) resetShopkeeper(w http.ResponseWriter, r *http.Request) error {
	shop, err := s.shopOf(r)
	if err != nil {
		return err
	}
	return s.renderShopkeeperCode(w, r, shop, r.PostFormValue("login"))
}

func (s *screens) renderShopkeepers(w http.ResponseWriter, r *http.Request, shop catalog.Shop, typed accounts.NewShopkeeper, refusal error) error {
	list, err := s.store.Accounts.Shopkeepers(r.Context(), web.Actor(r), shop.ID)
	if err != nil {
		return err
	}
	return web.RenderForm(w, r, refusal, users.Shopkeepers(shop, list, typed, refusal))
}

func (s *screens) renderShopkeeperCode(w http.ResponseWriter, r *http.Request, shop catalog.Shop, login string) error {
	code, err := s.store.Accounts.IssueShopkeeperCode(r.Context(), web.Actor(r), login)
	if err != nil {
		return err
	}
	return web.Render(w, r, users.Code(handoverOf(r, shop.Country, users.ShopkeepersPath(shop.ID), code)))
}
