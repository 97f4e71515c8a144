package shipping

import (
	"context"
	"strings"

	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

// Waybill is all the rows that a file has about one dispatch order.
type Waybill struct {
	Number string
	Rows   []Back
}

type imported struct {
	Returns  []credited          `json:"returns"`
	Outcomes [][]catalog.Outcome `json:"outcomes"`
}

var importReturns = gate.Declare("order.return_import", model.ShipOrders, gate.Each(applyWaybills), gate.NeedsPerson())

// Import makes one return of the acceptable rows of each waybill, and says what became of each row. No waybill may come twice.
// A row changes nothing if an earlier return of its order has a line of the same product, units and reason.
func (s *Shipping) Import(ctx context.Context, batch catalog.Batch, waybills []Waybill) ([][]catalog.Outcome, error) {
	write := &gate.Write[[]Waybill, imported]{Actor: batch.Actor, Key: batch.Key, In: waybills}
	if batch.DryRun {
		_ = importReturns.Rehearse(ctx, s.db, write) // The write keeps the error.
	} else {
		importReturns.DoAll(ctx, s.db, write)
	}
	return write.Out.Outcomes, write.Err
}

func applyWaybills(ctx context.Context, tx *db.Tx, write *gate.Write[[]Waybill, imported]) error {
	ids, err := db.Values[int64](ctx, tx, `
		SELECT coalesce((SELECT order_id FROM documents WHERE number = asked.number AND kind = 'dispatch_order'), 0)
		FROM unnest($1::text[]) WITH ORDINALITY asked (number, position) ORDER BY position`,
		db.Column(write.In, func(w Waybill) string { return model.CodeKey(w.Number) }))
	if err != nil {
		return err
	}
	found, err := lock(ctx, tx, write.Actor, ids)
	if err != nil {
		return err
	}
	var drafts []*draft
	for i, waybill := range write.In {
		var outcomes []catalog.Outcome
		switch order := found[ids[i]]; {
		case order == nil:
			outcomes = waybill.refuse(model.Invalid("return.unknown_waybill", "Number", model.Clip(waybill.Number, 2*model.MaxCodeLength)))
		case !order.State.HasLeft():
			outcomes = waybill.refuse(model.Conflict("shipping.is."+string(order.State.Status), "Number", order.Number()))
		case len(waybill.Rows) > MaxReturnLines:
			outcomes = waybill.refuse(model.Invalid("return.no_lines", "Max", MaxReturnLines))
		default:
			d := newDraft(order)
			if outcomes = d.addRows(db.Column(waybill.Rows, Back.tidy)); d.lines != nil {
				drafts = append(drafts, d)
			}
		}
		delete(found, ids[i]) // A second draft of an order would not see the first.
		write.Out.Outcomes = append(write.Out.Outcomes, outcomes)
	}
	if write.Unchanged = drafts == nil; write.Unchanged || tx.Rehearsal {
		return nil
	}
	write.Subject = subject(db.Column(drafts, func(d *draft) int64 { return d.order.ID }))
	write.Out.Returns, err = commit(ctx, tx, drafts, write.Actor, write.ID)
	return err
}

func (w Waybill) refuse(reason *model.Error) []catalog.Outcome {
	return db.Column(w.Rows, func(Back) catalog.Outcome { return catalog.Outcome{Err: reason} })
}

// addRows takes the rows that name a product first, so that a row for everything means the rest.
func (d *draft) addRows(rows []Back) []catalog.Outcome {
	identity := func(b Back) Back {
		return Back{SKU: model.CodeKey(b.SKU), Units: b.Units, Reason: strings.ToLower(b.Reason)}
	}
	earlier := map[Back]int{}
	for _, r := range d.order.Returns {
		for _, line := range r.Lines {
			earlier[identity(Back{SKU: line.SKU, Units: line.Units, Reason: line.Reason})]++
		}
	}
	outcomes := make([]catalog.Outcome, len(rows))
	for _, everything := range []bool{false, true} {
		for i, row := range rows {
			switch out := d.out; {
			case row.everything() != everything:
			case earlier[identity(row)] > 0:
				earlier[identity(row)]--
			default:
				outcomes[i].Err = d.add(row)
				outcomes[i].Changed = d.out != out
			}
		}
	}
	return outcomes
}
