package campaigns

import (
	"context"
	"maps"
	"slices"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// undoCreation ends the campaign. What other people's orders got from it meanwhile stays theirs.
func undoCreation(_ context.Context, tx *db.Tx, write gate.Undoing[any, Campaign]) error {
	queueEnd(tx, write.Out.ID)
	return nil
}

func undoEnd(_ context.Context, tx *db.Tx, write gate.Undoing[any, Header]) error {
	tx.Queue(`UPDATE campaigns SET ended_at = NULL, version = version + 1 WHERE id = $1 AND ended_at = $2`, write.Out.ID, write.Out.EndedAt)
	return nil
}

// undoEdit puts back each thing that the edit changed, unless someone has changed it again. An offer keeps room for its winners.
func undoEdit(ctx context.Context, tx *db.Tx, write gate.Undoing[Campaign, Campaign]) error {
	c, err := lock(ctx, tx, model.System, write.Out.ID)
	if err != nil {
		return err
	}
	prior, written := write.Prior, write.Out
	c.Name = reverted(c.Name, prior.Name, written.Name)
	window := c.Window
	if window.Starts.Equal(written.Starts) {
		window.Starts = prior.Starts
	}
	if window.Ends.Equal(written.Ends) {
		window.Ends = prior.Ends
	}
	if window.Starts.Before(window.Ends) {
		c.Window = window
	}
	c.Discounts = revertedDiscounts(c, prior, written)
	c.Offers = revertedOffers(offersByID(c), offersByID(prior), offersByID(written))
	c.write(tx)
	return nil
}

func reverted[T comparable](now, prior, written T) T {
	if now == written {
		return prior
	}
	return now
}

func revertedDiscounts(now, prior, written Campaign) (discounts []Discount) {
	rates := map[int64][3]model.Rate{}
	for i, c := range []Campaign{now, prior, written} {
		for _, d := range c.Discounts {
			of := rates[d.ProductID]
			of[i] = d.Rate
			rates[d.ProductID] = of
		}
	}
	for id, of := range rates {
		if rate := reverted(of[0], of[1], of[2]); rate > 0 {
			discounts = append(discounts, Discount{Product{ProductID: id}, rate})
		}
	}
	return discounts
}

func revertedOffers(now, prior, written map[int64]Offer) []Offer {
	for id, was := range prior {
		f, present := now[id]
		if wrote, kept := written[id]; !kept {
			now[id] = was
		} else if present {
			f.MinNet, f.ProductID = reverted(f.MinNet, was.MinNet, wrote.MinNet), reverted(f.ProductID, was.ProductID, wrote.ProductID)
			f.Units, f.Quantity = reverted(f.Units, was.Units, wrote.Units), max(reverted(f.Quantity, was.Quantity, wrote.Quantity), f.Awarded)
			now[id] = f
		}
	}
	for id, f := range now {
		if prior[id].ID != 0 || written[id].ID == 0 {
			continue
		}
		f.Quantity = f.Awarded
		if now[id] = f; f.Awarded == 0 {
			delete(now, id)
		}
	}
	return slices.Collect(maps.Values(now))
}
