package sample

import (
	"context"
	"fmt"

	"surtido/store"
	"surtido/store/model"
	"surtido/store/orders"
)

// askTooMuch has some shops ask for a product that runs low, so that the reports show lost sales.
func (c *company) askTooMuch(ctx context.Context, s *store.Store) error {
	var scarce []string
	for i, p := range c.products {
		if runsLow(i) {
			scarce = append(scarce, p.SKU)
		}
	}
	for i := 2; i < len(c.shops); i += 12 {
		line := orders.Wanted{SKU: scarce[i/12%len(scarce)], Units: int64(12 + i%9)}
		_, err := s.Orders.Place(ctx, model.System, "", orders.Request{Shop: c.shops[i].Code, Lines: []orders.Wanted{line}})
		if !model.IsKind(err, model.KindConflict) {
			return fmt.Errorf("an order beyond the stock wasn't refused: %w", err)
		}
	}
	return nil
}
