package orders

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/internal/deals"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
)

// askDeals queues what the campaigns in force, if there are any, offer to the drafts' shops. An amendment is always drafted alone.
func askDeals(tx *db.Tx, inForce *deals.Deals, drafts []*draft, buyers map[string]model.Buyer, productKeys []string) {
	all := db.Column(drafts, func(d *draft) model.Buyer { return buyers[d.Shop] })
	inForce.AskDiscounts(tx, productKeys, all...)
	inForce.AskChances(tx, drafts[0].amends, all...)
}

// chancesKeeping adds the prizes of the order being amended, which outlast their campaign's end but not a move abroad.
func chancesKeeping(chances model.Chances, country string, old *model.Order) model.Chances {
	if old.Country != country {
		return chances
	}
	return chances.Keeping(old.Prizes, model.PrizeWon)
}

// readDeals gives the cart's lines their discounts, and the cart its chances.
func (c *Cart) readDeals(ctx context.Context, tx *db.Tx, inForce *deals.Deals) error {
	buyer := c.Shop.AsBuyer()
	inForce.AskDiscounts(tx, db.Column(c.Lines, func(l CartLine) string { return model.CodeKey(l.SKU) }), buyer)
	inForce.AskChances(tx, c.Amends, buyer)
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	for i, line := range c.Lines {
		c.Lines[i].Discount = inForce.Discount(buyer, line.ProductID)
	}
	c.Chances, c.Discounting = inForce.Chances(buyer), inForce.Discounting(buyer) != nil
	if c.Amends == 0 {
		return nil
	}
	amended, err := orderlog.Read(ctx, tx, orderlog.History, c.Amends)
	for _, old := range amended {
		c.Chances = chancesKeeping(c.Chances, buyer.Country, old)
	}
	return err
}
