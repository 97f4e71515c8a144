package credit

import (
	"cmp"
	"context"

	"surtido/store/internal/db"
	"surtido/store/model"
)

// Receipt is a payment or a refund, as it stands.
type Receipt struct {
	Entry
	Shop     Shop
	Applied  []Application
	Reversal *Entry
}

// Application is the part of a payment that goes to one debt.
type Application struct {
	Kind      Kind
	Reference string
	Amount    int64
}

// Total is the amount that changed hands.
func (r Receipt) Total() int64 { return max(r.Amount, -r.Amount) }

// InFavour is the part of a standing payment that no debt has taken.
func (r Receipt) InFavour() int64 {
	if r.Reversal != nil || r.Kind == Refund {
		return 0
	}
	left := r.Total()
	for _, part := range r.Applied {
		left -= part.Amount
	}
	return left
}

// describeItem gives the kind and the reference of the item whose ids are i.order_id and i.entry_id.
const describeItem = `
	coalesce((SELECT kind FROM credit_entries WHERE id = i.entry_id), 'invoice'),
	coalesce((SELECT reference FROM credit_entries WHERE id = i.entry_id),
		(SELECT number FROM documents WHERE order_id = i.order_id AND kind = 'invoice'))`

// Receipt finds a payment or a refund of a shop that the actor serves.
func (c *Credit) Receipt(ctx context.Context, actor model.Actor, id int64) (r Receipt, err error) {
	if err := actor.Require(model.ReadCredit); err != nil {
		return r, err
	}
	var reversals []Entry
	err = c.db.Snapshot(ctx, func(tx *db.Tx) error {
		db.Collect(tx, &reversals, selectEntries+`WHERE reverses_id = $1`, id)
		db.Collect(tx, &r.Applied, `
			SELECT `+describeItem+`, sum(amount)::bigint FROM credit_allocations i WHERE source_id = $1
			GROUP BY i.order_id, i.entry_id HAVING sum(amount) > 0 ORDER BY min(i.id)`, id)
		r.Entry, r.Shop, err = readEntry(ctx, tx, actor, id)
		return err
	})
	if err != nil || !r.isMoney() {
		return Receipt{}, cmp.Or[error](err, model.NotFound("credit.no_payment"))
	}
	if len(reversals) > 0 {
		r.Reversal = &reversals[0]
	}
	return r, nil
}
