// Package sample generates the demo's company, and stores it through the same operations as any other data.
package sample

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"surtido/store"
	"surtido/store/accounts"
	"surtido/store/catalog"
	"surtido/store/model"
	"surtido/store/orders"
	"surtido/store/stock"
)

// lastReference belongs to the order that is stored last. Once it exists, the sample is whole.
const lastReference = "TEL-0001"

// Ensure stores the sample company in a demo's database, unless it is there. Every step can be repeated, so a start
// that was killed half-way completes the next time; what visitors change afterwards is never put back.
func Ensure(ctx context.Context, s *store.Store) error {
	if !s.Installation.Demo {
		return store.ErrRealDatabase
	}
	whole, err := hasOrders(ctx, s, orders.Query{Number: lastReference})
	if whole || err != nil {
		return err
	}
	c := newCompany()
	for _, step := range []func(context.Context, *store.Store) error{c.storeCatalog, c.storeStock, c.storeCampaign, c.storeOrders} {
		if err := step(ctx, s); err != nil {
			return fmt.Errorf("sample company: %w", err)
		}
	}
	return nil
}

func hasOrders(ctx context.Context, s *store.Store, query orders.Query) (bool, error) {
	page, err := s.Orders.List(ctx, model.System, query)
	return len(page.Orders) > 0, err
}

func (c *company) storeCatalog(ctx context.Context, s *store.Store) error {
	batch := catalog.Batch{Actor: model.System}
	return errors.Join(
		refusal(s.Catalog.SaveCompanies(ctx, batch, legalDetails)),
		refusal(s.Catalog.SaveWarehouses(ctx, batch, c.warehouses)),
		refusal(s.Catalog.SaveProducts(ctx, batch, c.products)),
		refusal(s.Catalog.SavePrices(ctx, batch, c.prices)),
		refusal(s.Accounts.SaveUsers(ctx, batch, c.users)),
		refusal(s.Catalog.SaveShops(ctx, batch, c.shops)),
		refusal(s.Accounts.SaveUsers(ctx, batch, []accounts.UserChange{c.shopkeeper})),
	)
}

func refusal(outcomes []catalog.Outcome, err error) error {
	for _, outcome := range outcomes {
		if outcome.Err != nil {
			return outcome.Err
		}
	}
	return err
}

func (c *company) storeStock(ctx context.Context, s *store.Store) error {
	// Counting again would bring back what the first orders took.
	if sold, err := hasOrders(ctx, s, orders.Query{Limit: 1}); sold || err != nil {
		return err
	}
	outcomes, err := s.Stock.Count(ctx, model.System, stock.Counts{Counts: c.counts, Note: "Inventario inicial"}, false)
	for _, outcome := range outcomes {
		if outcome.Refusal != nil {
			return outcome.Refusal
		}
	}
	return err
}

func (c *company) storeOrders(ctx context.Context, s *store.Store) error {
	// Backwards, so that the demo's own users have the newest orders.
	for i, r := range slices.Backward(c.rounds) {
		if err := r.place(ctx, s, i < 2 || i%8 == 0); err != nil {
			return err
		}
	}
	if err := shipOrders(ctx, s); err != nil {
		return err
	}
	if err := c.storeCredit(ctx, s); err != nil {
		return err
	}
	if err := c.askTooMuch(ctx, s); err != nil {
		return err
	}
	byPhone := c.newOrder(rand.New(rand.NewPCG(2027, 2)), c.shops[1].Code)
	byPhone.Reference = lastReference
	outcomes, err := s.Orders.Import(ctx, model.System, []orders.Request{byPhone}, false)
	if err != nil {
		return err
	}
	return errors.Join(outcomes[0].Err, finishOrders(ctx, s))
}
