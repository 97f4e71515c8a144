package sample

import (
	"math/rand/v2"
	"strings"
	"time"

	"surtido/store/accounts"
	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/stock"
	"surtido/store/visits"
)

const (
	shopsOfDemoVendor = 18
	shopsOfEachVendor = 8
)

// company is the whole sample, before any of it is stored. It is the same every time.
type company struct {
	warehouses []catalog.WarehouseChange
	products   []catalog.ProductChange
	prices     []catalog.PriceChange
	counts     []stock.Count
	users      []accounts.UserChange
	shops      []catalog.ShopChange
	shopkeeper accounts.UserChange // apart, because a shop needs its vendor first, and a shopkeeper their shop
	rounds     []round

	plentiful []string // SKUs that no warehouse is short of
}

// staff holds the users of the one-click sign-in, each with the role's name as login.
var staff = []struct {
	role             model.Role
	name, department string
}{
	{model.RoleViewer, "Elena Castaño", "Finanzas"},
	{model.RoleWarehouse, "Wilson Pardo", "Logística"},
	{model.RoleSupport, "Sofía Beltrán", "Operaciones"},
	{model.RoleManager, "Mauricio León", "Comercial"},
	{model.RoleSecurity, "Silvia Acuña", "Seguridad"},
	{model.RoleAdmin, "Adriana Ríos", "Sistemas"},
}

func newCompany() *company {
	random, c := rand.New(rand.NewPCG(2027, 1)), &company{}
	products := newProducts(random)
	for i, p := range products {
		c.products = append(c.products, p.ProductChange)
		if !runsLow(i) {
			c.plentiful = append(c.plentiful, p.SKU)
		}
	}
	for _, s := range staff {
		c.users = append(c.users, accounts.UserChange{Login: string(s.role), Name: s.name, Role: s.role, Department: catalog.Set(s.department)})
	}
	for _, m := range markets {
		for _, p := range products {
			c.prices = append(c.prices, p.price(m))
		}
		for _, place := range m.cities {
			c.warehouses = append(c.warehouses, place.warehouse(m.country))
			c.addStock(random, place)
			if len(c.shops) == 0 {
				c.addDemoVendor(random, m, place)
			}
			c.addVendor(random, m, place)
		}
	}
	return c
}

func runsLow(product int) bool { return product%17 == 5 }

func (c *company) addStock(random *rand.Rand, place city) {
	for i, p := range c.products {
		quantity := p.UnitsPerCase.Value * (60 + random.Int64N(200))
		if runsLow(i) {
			quantity = max(0, random.Int64N(18)-6)
		}
		c.counts = append(c.counts, stock.Count{Place: stock.Place{Warehouse: place.code, SKU: p.SKU}, Quantity: quantity})
	}
}

func (c *company) addDemoVendor(random *rand.Rand, m market, place city) {
	login := string(model.RoleVendor)
	shops := m.newShops(random, place, login, 1, shopsOfDemoVendor)
	for i := 0; i < len(shops); i += 3 { // The demo must have a round on a Sunday too.
		shops[i].VisitDays.Value = shops[i].VisitDays.Value.With(time.Sunday)
	}
	shops[len(shops)-1].Blocked = catalog.Set(true)
	c.users, c.shops = append(c.users, m.newVendor(random, login, "Valeria Gómez")), append(c.shops, shops...)
	c.shopkeeper = accounts.UserChange{
		Login: string(model.RoleShopkeeper), Name: "Rosa Elvira Pinzón", Role: model.RoleShopkeeper,
		Country: catalog.Set(m.country), Phone: shops[0].Phone, Shop: catalog.Set(shops[0].Code),
	}
	own := c.newRound(random, login, shops[1:13], 12)
	for i, shop := range shops[13:16] {
		own.visits = append(own.visits, visits.NewVisit{Shop: shop.Code, Reason: visits.Reasons[i]})
	}
	c.rounds = append(c.rounds, own, c.newRound(random, c.shopkeeper.Login, shops[:1], 5))
}

func (c *company) addVendor(random *rand.Rand, m market, place city) {
	login := "ventas." + strings.ToLower(place.code)
	shops := m.newShops(random, place, login, 101, shopsOfEachVendor)
	c.users, c.shops = append(c.users, m.newVendor(random, login, personName(random))), append(c.shops, shops...)
	c.rounds = append(c.rounds, c.newRound(random, login, shops, 2+random.IntN(4)))
}

func (m market) newVendor(random *rand.Rand, login, name string) accounts.UserChange {
	return accounts.UserChange{
		Login: login, Name: name, Role: model.RoleVendor,
		Country: catalog.Set(m.country), Department: catalog.Set("Ventas"), Phone: catalog.Set(m.phoneNumber(random)),
	}
}
