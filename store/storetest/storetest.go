// Package storetest gives a test a store of its own, on a fresh database, with a small company in it.
package storetest

import (
	"context"
	"crypto/rand"
	"testing"

	"github.com/jackc/pgx/v5/pgxpool"

	"surtido/internal/testenv"
	"surtido/store"
	"surtido/store/catalog"
	"surtido/store/integrity"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/stock"
)

// Company is a store under test. Its methods end the test when they fail.
//
//	warehouses  LIM (Peru), BOG (Colombia)
//	products    A "Arroz Costeño", B "Café Drip" (cases of 4), C "Leche entera" (cases of 10)
//	prices      PEN 2.50, 10.00 and 4.00; COP 3,000, 12,000 and 2,000; standard tax
//	stock       100 of each in each warehouse
//	users       one for each role, whose login is the role; the vendor "other"
//	shops       T1 (LIM; vendor's and shopkeeper's), T2 (LIM; other's), T3 (BOG; vendor's; 30 days' terms)
type Company struct {
	*store.Store
	URL  string
	Pool *pgxpool.Pool // for looking behind the store's back

	t testing.TB
}

// Open makes a Company. No workers run until the test calls Drain or starts some.
func Open(t testing.TB) *Company {
	t.Helper()
	return OpenAt(t, testenv.Database(t))
}

// OpenAt makes a Company in an empty, migrated database.
func OpenAt(t testing.TB, url string) *Company {
	t.Helper()
	c := &Company{URL: url, t: t}
	var err error
	c.Store, err = store.Open(t.Context(), c.URL, store.ForRealData)
	c.Must(err)
	t.Cleanup(c.Close)
	c.Pool, err = pgxpool.New(context.Background(), c.URL)
	c.Must(err)
	t.Cleanup(c.Pool.Close)
	c.populate()
	return c
}

func (c *Company) populate() {
	ctx, batch := c.t.Context(), catalog.Batch{Actor: model.System}
	saved := func(outcomes []catalog.Outcome, err error) {
		c.Must(err)
		for _, outcome := range outcomes {
			if outcome.Err != nil {
				c.t.Fatal(outcome.Err)
			}
		}
	}
	c.Exec(`INSERT INTO users (login, key, name, role) SELECT login, upper(login), initcap(login), replace(login, 'other', 'vendor')
		FROM unnest($1::text[] || ARRAY['other']) login`, model.Roles)
	text := catalog.Set[string]
	saved(c.Catalog.SaveWarehouses(ctx, batch, []catalog.WarehouseChange{
		{Code: "LIM", Name: text("Lima"), Country: text("PE")},
		{Code: "BOG", Name: text("Bogotá"), Country: text("CO")},
	}))
	saved(c.Catalog.SaveProducts(ctx, batch, []catalog.ProductChange{
		{SKU: "A", Name: text("Arroz Costeño")},
		{SKU: "B", Name: text("Café Drip"), UnitsPerCase: catalog.Set[int64](4)},
		{SKU: "C", Name: text("Leche entera"), UnitsPerCase: catalog.Set[int64](10)},
	}))
	saved(c.Catalog.SavePrices(ctx, batch, []catalog.PriceChange{
		{SKU: "A", Country: "PE", Price: 250}, {SKU: "B", Country: "PE", Price: 1000}, {SKU: "C", Country: "PE", Price: 400},
		{SKU: "A", Country: "CO", Price: 300_000}, {SKU: "B", Country: "CO", Price: 1_200_000}, {SKU: "C", Country: "CO", Price: 200_000},
	}))
	saved(c.Catalog.SaveShops(ctx, batch, []catalog.ShopChange{
		{Code: "T1", Name: text("Bodega Rosita"), Warehouse: text("LIM"), Vendor: text("vendor")},
		{Code: "T2", Name: text("Minimarket El Sol"), Warehouse: text("LIM"), Vendor: text("other")},
		{Code: "T3", Name: text("Tienda Don José"), Warehouse: text("BOG"), Vendor: text("vendor"), TermsDays: catalog.Set[int64](30)},
	}))
	c.Exec(`UPDATE users SET shop_id = (SELECT id FROM shops WHERE key = 'T1') WHERE login = 'shopkeeper'`)
	for _, warehouse := range []string{"LIM", "BOG"} {
		for _, sku := range []string{"A", "B", "C"} {
			c.SetStock(warehouse, sku, 100)
		}
	}
}

// Must ends the test if err is set.
func (c *Company) Must(err error) {
	c.t.Helper()
	if err != nil {
		c.t.Fatal(err)
	}
}

// Exec runs SQL behind the store's back.
func (c *Company) Exec(sql string, args ...any) {
	c.t.Helper()
	_, err := c.Pool.Exec(c.t.Context(), sql, args...)
	c.Must(err)
}

// Number runs SQL that gives one whole number.
func (c *Company) Number(sql string, args ...any) (n int64) {
	c.t.Helper()
	c.Must(c.Pool.QueryRow(c.t.Context(), sql, args...).Scan(&n))
	return n
}

// Waiting counts the connections that wait for a lock.
func (c *Company) Waiting() int64 {
	c.t.Helper()
	return c.Number(`SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'`)
}

// As opens a trusted session for a user, with no password, and returns its actor.
func (c *Company) As(login string) (a model.Actor) {
	c.t.Helper()
	c.Must(c.Pool.QueryRow(c.t.Context(), `
		WITH opened AS (
			INSERT INTO sessions (user_id, role, country, shop_id, expires_at)
			SELECT id, role, country, shop_id, now() + interval '1 day' FROM users WHERE login = $1 RETURNING *)
		SELECT u.id, s.id, login, name, s.role, coalesce(s.country, ''), coalesce(s.shop_id, 0) FROM opened s JOIN users u ON u.id = user_id`,
		login).Scan(&a.ID, &a.SessionID, &a.Login, &a.Name, &a.Role, &a.Country, &a.ShopID))
	return a
}

// SetStock counts a product.
func (c *Company) SetStock(warehouse, sku string, quantity int64) {
	c.t.Helper()
	count := stock.Count{Place: stock.Place{Warehouse: warehouse, SKU: sku}, Quantity: quantity}
	outcomes, err := c.Stock.Count(c.t.Context(), model.System, stock.Counts{Counts: []stock.Count{count}}, false)
	c.Must(err)
	if outcomes[0].Refusal != nil {
		c.t.Fatal(outcomes[0].Refusal)
	}
}

// Level reads a product's stock.
func (c *Company) Level(warehouse, sku string) stock.Level {
	c.t.Helper()
	level, err := c.Stock.Level(c.t.Context(), model.System, stock.Place{Warehouse: warehouse, SKU: sku})
	c.Must(err)
	return level
}

// Units is a line of loose units.
func Units(sku string, units int64) orders.Wanted { return orders.Wanted{SKU: sku, Units: units} }

// Place places an order.
func (c *Company) Place(actor model.Actor, shop string, lines ...orders.Wanted) *model.Order {
	c.t.Helper()
	order, err := c.Orders.Place(c.t.Context(), actor, rand.Text(), orders.Request{Shop: shop, Lines: lines})
	c.Must(err)
	return order
}

// Order reads an order as it stands.
func (c *Company) Order(id int64) *model.Order {
	c.t.Helper()
	order, err := c.Orders.Get(c.t.Context(), model.System, id)
	c.Must(err)
	return order
}

// Run repeats one worker's step until it has nothing left.
func (c *Company) Run(step func(context.Context) (more bool, err error)) {
	c.t.Helper()
	for more := true; more; {
		var err error
		more, err = step(c.t.Context())
		c.Must(err)
	}
}

// RunStages runs these stages for every order that awaits them.
func (c *Company) RunStages(stages ...model.Stage) {
	c.t.Helper()
	for _, stage := range stages {
		c.Run(func(ctx context.Context) (bool, error) { return c.Chain.Run(ctx, stage) })
	}
}

// Drain does the workers' job in place: it judges every write and takes every order as far as it can go.
func (c *Company) Drain() {
	c.t.Helper()
	c.Run(c.Security.Judge)
	c.Run(c.Verifier.Verify)
	c.RunStages(model.Stages...)
	c.Run(c.Chain.Release)
}

// Hold runs SQL in a transaction that stays open, with its locks, until release is called or the test ends.
func (c *Company) Hold(sql string, args ...any) (release func()) {
	c.t.Helper()
	tx, err := c.Pool.Begin(c.t.Context())
	c.Must(err)
	release = func() { _ = tx.Rollback(context.Background()) }
	c.t.Cleanup(release)
	_, err = tx.Exec(c.t.Context(), sql, args...)
	c.Must(err)
	return release
}

// Verify fails the test unless every invariant of the stored data holds.
func (c *Company) Verify() {
	c.t.Helper()
	findings, err := c.Integrity.Verify(c.t.Context())
	c.Must(err)
	for _, finding := range integrity.Broken(findings) {
		c.t.Errorf("verify: %+v", finding)
	}
}
