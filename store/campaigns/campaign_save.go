package campaigns

import (
	"context"
	"slices"
	"strings"

	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

var (
	create = gate.Declare("campaign.create", model.ManageCampaigns, gate.Each(applyCreation), gate.UndoWith(undoCreation))
	edit   = gate.Declare("campaign.edit", model.ManageCampaigns, gate.Each(applyEdit), gate.UndoWith(undoEdit))
	end    = gate.Declare("campaign.end", model.ManageCampaigns, gate.Each(applyEnd), gate.UndoWith(undoEnd))
)

// BadWindowKey is the message key of the refusal of a window that doesn't start before it ends.
const BadWindowKey = "campaign.bad_window"

// Create makes a campaign, once for its key, and gives its id.
func (c *Campaigns) Create(ctx context.Context, actor model.Actor, key string, campaign Campaign) (int64, error) {
	made, err := create.Do(ctx, c.db, actor, key, campaign)
	return made.ID, err
}

// Edit replaces the name, window and offers of a campaign, whose Version must be the current one. Orders and prizes keep their terms.
func (c *Campaigns) Edit(ctx context.Context, actor model.Actor, campaign Campaign) error {
	_, err := edit.Do(ctx, c.db, actor, "", campaign)
	return err
}

// End stops a campaign now, for good. Prizes already won stay. Ending it again changes nothing.
func (c *Campaigns) End(ctx context.Context, actor model.Actor, id int64) error {
	_, err := end.Do(ctx, c.db, actor, "", id)
	return err
}

type saving = gate.Write[Campaign, Campaign]

func applyCreation(ctx context.Context, tx *db.Tx, write *saving) error {
	if _, known := model.CountryByCode(write.In.Country); !known || !write.Actor.WorksIn(write.In.Country) {
		return model.Invalid("campaign.bad_country")
	}
	c, err := write.In.checked(ctx, tx, Campaign{})
	if err != nil {
		return err
	}
	if c.ID, _, err = db.Value[int64](ctx, tx, `INSERT INTO campaigns (name, country, starts_at, ends_at) VALUES ($1, $2, $3, $4) RETURNING id`,
		c.Name, c.Country, c.Starts, c.Ends); err != nil {
		return err
	}
	c.writeOffers(tx)
	write.Subject = subject(c.ID)
	write.Out, err = read(ctx, tx, write.Actor, c.ID)
	return err
}

func applyEdit(ctx context.Context, tx *db.Tx, write *saving) error {
	old, err := lock(ctx, tx, write.Actor, write.In.ID)
	switch {
	case err != nil:
		return err
	case old.EndedAt != nil:
		return model.Conflict("campaign.already_ended")
	case old.Version != write.In.Version:
		return model.Conflict("campaign.stale")
	}
	c, err := write.In.checked(ctx, tx, old)
	if err != nil {
		return err
	}
	c.write(tx)
	write.Prior, write.Subject = old, subject(c.ID)
	write.Out, err = read(ctx, tx, write.Actor, c.ID)
	return err
}

func applyEnd(ctx context.Context, tx *db.Tx, write *gate.Write[int64, Header]) error {
	c, err := lock(ctx, tx, write.Actor, write.In)
	if write.Unchanged = c.EndedAt != nil; err == nil && !write.Unchanged {
		queueEnd(tx, c.ID)
		c, err = read(ctx, tx, write.Actor, c.ID)
	}
	write.Out, write.Subject = c.Header, subject(c.ID)
	return err
}

func queueEnd(tx *db.Tx, id int64) {
	tx.Queue(`UPDATE campaigns SET ended_at = clock_timestamp(), version = version + 1 WHERE id = $1 AND ended_at IS NULL`, id)
}

// checked is the campaign as it will be stored over old: its products found, and each with only its best discount.
func (c Campaign) checked(ctx context.Context, tx *db.Tx, old Campaign) (Campaign, error) {
	c.Name = strings.TrimSpace(c.Name)
	if err := c.checkShape(); err != nil {
		return c, err
	}
	c.Discounts, c.Offers = slices.Clone(c.Discounts), slices.Clone(c.Offers)
	slices.SortStableFunc(c.Discounts, func(a, b Discount) int { return int(b.Rate - a.Rate) })
	faults, err := c.findProducts(ctx, tx)
	if err != nil {
		return c, err
	}
	seen := map[int64]bool{}
	c.Discounts = slices.DeleteFunc(c.Discounts, func(d Discount) (repeated bool) {
		repeated, seen[d.ProductID] = seen[d.ProductID], true
		return repeated
	})
	if faults = append(faults, c.checkOffers(old)...); faults != nil {
		return c, model.Invalid("campaign.bad_offers").With(faults...)
	}
	return c, nil
}

func (c Campaign) checkShape() error {
	switch {
	case !c.Starts.Before(c.Ends):
		return model.Invalid(BadWindowKey)
	case c.Name == "":
		return model.Invalid("campaign.no_name")
	case len(c.Discounts)+len(c.Offers) == 0:
		return model.Invalid("campaign.no_offers")
	case len(c.Discounts) > MaxProducts || len(c.Offers) > MaxOffers:
		return model.Invalid("campaign.too_many", "Products", MaxProducts, "Offers", MaxOffers)
	case slices.ContainsFunc(c.Discounts, func(d Discount) bool { return d.Rate <= 0 || d.Rate >= model.MaxRate }):
		return model.Invalid("campaign.bad_rate")
	}
	return model.CheckText(c.Name, model.MaxNameLength)
}

// findProducts fills in the id of each product, and gives a fault for each that doesn't exist.
func (c Campaign) findProducts(ctx context.Context, tx *db.Tx) (faults []*model.Error, _ error) {
	var products []*Product
	for i := range c.Discounts {
		products = append(products, &c.Discounts[i].Product)
	}
	for i := range c.Offers {
		products = append(products, &c.Offers[i].Product)
	}
	ids, err := db.Values[int64](ctx, tx, `
		SELECT coalesce((SELECT id FROM products WHERE key = asked.key), 0) FROM unnest($1::text[]) WITH ORDINALITY asked (key, position) ORDER BY position`,
		db.Column(products, func(p *Product) string { return model.CodeKey(p.SKU) }))
	for i, id := range ids {
		if products[i].ProductID = id; id == 0 {
			faults = append(faults, model.Invalid("campaign.unknown_product", "SKU", model.Clip(products[i].SKU, model.MaxCodeLength)))
		}
	}
	return faults, err
}

// checkOffers also makes new ones of the offers whose id isn't one of old's.
func (c Campaign) checkOffers(old Campaign) (faults []*model.Error) {
	unmatched, sizes := offersByID(old), map[int64]bool{}
	for i, offer := range c.Offers {
		was := unmatched[offer.ID]
		c.Offers[i].ID = was.ID
		delete(unmatched, offer.ID)
		switch sku := model.Clip(offer.SKU, model.MaxCodeLength); {
		case offer.MinNet <= 0 || offer.MinNet > model.MaxAmount:
			faults = append(faults, model.Invalid("campaign.bad_minimum", "SKU", sku))
		case sizes[offer.MinNet]:
			faults = append(faults, model.Invalid("campaign.same_minimum", "SKU", sku))
		case offer.Units <= 0 || offer.Units > model.MaxLineUnits || offer.Quantity <= 0 || offer.Quantity > MaxPrizes:
			faults = append(faults, model.Invalid("campaign.bad_numbers", "SKU", sku, "Max", MaxPrizes))
		case offer.Quantity < was.Awarded:
			faults = append(faults, model.Invalid("campaign.already_awarded", "SKU", sku, "Awarded", was.Awarded))
		}
		sizes[offer.MinNet] = true
	}
	for _, offer := range old.Offers {
		if unmatched[offer.ID].Awarded > 0 {
			faults = append(faults, model.Invalid("campaign.already_awarded", "SKU", offer.SKU, "Awarded", offer.Awarded))
		}
	}
	return faults
}

func offersByID(c Campaign) map[int64]Offer {
	byID := map[int64]Offer{}
	for _, offer := range c.Offers {
		byID[offer.ID] = offer
	}
	return byID
}

// write queues a locked campaign's new version.
func (c Campaign) write(tx *db.Tx) {
	tx.Queue(`UPDATE campaigns SET name = $2, starts_at = $3, ends_at = $4, version = version + 1 WHERE id = $1`, c.ID, c.Name, c.Starts, c.Ends)
	tx.Queue(`DELETE FROM campaign_discounts WHERE campaign_id = $1`, c.ID)
	tx.Queue(`DELETE FROM prize_offers WHERE campaign_id = $1 AND id <> ALL ($2)`, c.ID, db.Column(c.Offers, func(f Offer) int64 { return f.ID }))
	c.writeOffers(tx)
}

func (c Campaign) writeOffers(tx *db.Tx) {
	tx.Queue(`INSERT INTO campaign_discounts (campaign_id, product_id, rate) SELECT $1, * FROM unnest($2::bigint[], $3::int[])`, c.ID,
		db.Column(c.Discounts, func(d Discount) int64 { return d.ProductID }), db.Column(c.Discounts, func(d Discount) int32 { return int32(d.Rate) }))
	for _, f := range c.Offers {
		tx.Queue(`
			INSERT INTO prize_offers (id, campaign_id, min_net, product_id, units, quantity)
			VALUES (coalesce(nullif($1::bigint, 0), nextval('prize_offers_id_seq')), $2, $3, $4, $5, $6)
			ON CONFLICT (id) DO UPDATE SET min_net = $3, product_id = $4, units = $5, quantity = $6`, f.ID, c.ID, f.MinNet, f.ProductID, f.Units, f.Quantity)
	}
}
