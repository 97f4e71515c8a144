package catalog

import (
	"context"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Withdrawal names a price, and the version of it that its editor saw.
type Withdrawal struct {
	ProductID int64  `json:"product_id"`
	Country   string `json:"country"`
	Version   int    `json:"version"`
}

var withdrawPrice = gate.Declare("prices.withdraw", model.WriteCatalog, gate.Each(applyWithdrawal), gate.UndoWith(undoWithdrawal))

// WithdrawPrice stops the sale of a product in a country until it is given a price again. Orders keep theirs.
func (c *Catalog) WithdrawPrice(ctx context.Context, actor model.Actor, withdrawal Withdrawal) error {
	_, err := withdrawPrice.Do(ctx, c.db, actor, "", withdrawal)
	return err
}

func applyWithdrawal(ctx context.Context, tx *db.Tx, write *gate.Write[Withdrawal, Withdrawal]) error {
	s, err := enter(ctx, tx, write.Actor)
	if err != nil {
		return err
	}
	if err := s.checkCountry(write.In.Country); err != nil {
		return err
	}
	prior, found, err := db.First[priceRecord](ctx, tx, `
		DELETE FROM prices WHERE (product_id, country, version) = ($1, $2, $3::bigint) RETURNING product_id, country, price, tax_rate`,
		write.In.ProductID, write.In.Country, write.In.Version)
	if err == nil && !found {
		return model.Conflict("catalog.stale")
	}
	write.Prior, write.Out, write.Subject = prior, write.In, "prices:"+prior.identity()
	return err
}

// undoWithdrawal leaves alone a price that someone has set since.
func undoWithdrawal(ctx context.Context, tx *db.Tx, write gate.Undoing[priceRecord, Withdrawal]) error {
	_, err := enter(ctx, tx, model.System)
	tx.Queue(`INSERT INTO prices (product_id, country, price, tax_rate) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING`,
		write.Prior.ProductID, write.Prior.Country, write.Prior.Price, write.Prior.TaxRate)
	return err
}
