package orders

import (
	"context"
	"strings"

	"surtido/store/credit"
	"surtido/store/internal/db"
	"surtido/store/internal/gate"
	"surtido/store/model"
)

var place = gate.Declare("order.place", model.WriteOrders, applyPlacements, gate.UndoWith(undoPlacement)).Grouped()

type placement = gate.Write[Request, written]

// Place reserves all of an order's stock or none, and starts its chain. A repeated key gives the same order.
func (o *Orders) Place(ctx context.Context, actor model.Actor, key string, request Request) (*model.Order, error) {
	request, err := request.tidy()
	if err != nil {
		return nil, err
	}
	result, err := place.Do(ctx, o.db, actor, key, request)
	o.noteShortage(ctx, key, err)
	return o.orderOf(ctx, actor, result, err)
}

// Imported is what became of one order of a file.
type Imported struct {
	OrderID  int64
	Repeated bool // it had been placed before
	Err      error
}

// Import places orders in turn, each once for its Reference, whoever sends it and however often.
// References must differ. A rehearsal gives the same outcomes and changes nothing.
func (o *Orders) Import(ctx context.Context, actor model.Actor, requests []Request, rehearsal bool) ([]Imported, error) {
	outcomes := make([]Imported, len(requests))
	var writes []*placement
	var positions []int
	for i, request := range requests {
		if request, outcomes[i].Err = request.tidy(); outcomes[i].Err == nil {
			key := "order:" + request.Reference
			writes, positions = append(writes, &placement{Actor: actor, Key: key, SharedKey: true, In: request}), append(positions, i)
		}
	}
	if !rehearsal {
		place.DoAll(ctx, o.db, writes...)
	} else if err := place.Rehearse(ctx, o.db, writes...); err != nil {
		return nil, err
	}
	for i, write := range writes {
		if refusal := model.AsError(write.Err); refusal != nil && refusal.Key == gate.KeyReused {
			write.Err = model.Invalid("order.reference_reused", "Reference", write.In.Reference)
		}
		if !rehearsal {
			o.noteShortage(ctx, write.Key, write.Err)
		}
		outcomes[positions[i]] = Imported{write.Out.OrderID, write.Replayed, write.Err}
	}
	return outcomes, nil
}

func (r Request) tidy() (_ Request, err error) {
	if err := model.CheckText(strings.TrimSpace(r.Reference), model.MaxCodeLength); err != nil {
		return r, err
	}
	r.Shop, r.Reference = model.CodeKey(r.Shop), model.CodeKey(r.Reference)
	r.Lines, err = tidy(r.Lines)
	return r, err
}

func applyPlacements(ctx context.Context, tx *db.Tx, writes []*placement) error {
	drafts := db.Column(writes, func(w *placement) *draft { return &draft{Request: w.In, actor: w.Actor, journalID: w.ID} })
	if err := prepare(ctx, tx, drafts); err != nil {
		return err
	}
	var candidates, accepted []*model.Order
	for _, d := range drafts {
		if d.err == nil {
			candidates = append(candidates, d.order)
		}
	}
	limits := credit.LockLimited(tx, candidates)
	levels, prizes, err := lockStock(ctx, tx, candidates...)
	if err != nil {
		return err
	}
	for _, d := range drafts {
		if d.err == nil {
			d.err = limits.Check(d.order, 0)
		}
		if d.err == nil {
			d.err = reserve(levels, d.order)
		}
		if d.err == nil {
			limits.Take(d.order)
			accepted = append(accepted, d.order)
			d.cart.empty(tx, d.order)
		}
	}
	insert(tx, accepted...)
	prizes.Award(tx, levels, accepted...)
	for i, d := range drafts {
		if writes[i].Err = d.err; d.err == nil {
			writes[i].Out, writes[i].Subject = summarize(d.order), subject(d.order.ID)
		}
	}
	return nil
}

// orderOf is the order of a write: the one just made or, after a replay, as it stands now.
func (o *Orders) orderOf(ctx context.Context, actor model.Actor, result written, err error) (*model.Order, error) {
	if err != nil {
		return nil, err
	}
	if result.order != nil {
		return result.order, nil
	}
	return o.Get(ctx, actor, result.OrderID)
}
