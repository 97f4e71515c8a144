package shipping

import (
	"context"
	"strings"
	"time"

	"surtido/store/campaigns"
	"surtido/store/chain"
	"surtido/store/credit"
	"surtido/store/internal/db"
	"surtido/store/internal/orderlog"
	"surtido/store/model"
	"surtido/store/stock"
)

// MaxReturnLines lets every product of an order come back partly sound and partly not.
const MaxReturnLines = 2 * model.MaxLines

// Back is units of a product that came back. With neither SKU nor Units, it is all that hasn't come back yet.
type Back struct {
	SKU        string
	Units      int64
	WrittenOff bool
	Reason     string
}

func (b Back) everything() bool { return b.SKU == "" && b.Units == 0 }

func (b Back) tidy() Back {
	b.SKU, b.Reason = model.CodeKey(b.SKU), strings.TrimSpace(b.Reason)
	return b
}

// draft is a return being made up for a locked order.
type draft struct {
	order *model.Order
	sold  map[string]model.Line // by the key of its SKU
	kept  map[int64]int64
	out   int64 // units, of all products
	lines []model.ReturnLine
}

func newDraft(order *model.Order) *draft {
	d := &draft{order: order, sold: map[string]model.Line{}, kept: order.Kept()}
	for _, line := range order.Lines {
		d.sold[model.CodeKey(line.SKU)] = line
		d.out += d.kept[line.ProductID]
	}
	return d
}

// add takes a tidy Back, unless it is more than was sold and hasn't come back.
func (d *draft) add(back Back) *model.Error {
	if err := model.CheckText(back.Reason, model.MaxNoteLength); err != nil {
		return model.AsError(err)
	}
	if back.everything() {
		for _, line := range d.order.Lines {
			d.take(line, d.kept[line.ProductID], back)
		}
		return nil
	}
	line, sold := d.sold[back.SKU]
	switch sku := model.Clip(back.SKU, model.MaxCodeLength); {
	case back.SKU == "" || back.Units <= 0:
		return model.Invalid("return.bad_line", "SKU", sku)
	case !sold:
		return model.Invalid("return.not_sold", "SKU", sku, "Number", d.order.Number())
	case back.Units > d.kept[line.ProductID]:
		return model.Conflict("return.too_many", "SKU", line.SKU, "Name", line.Name, "Wanted", back.Units, "Left", d.kept[line.ProductID])
	}
	d.take(line, back.Units, back)
	return nil
}

func (d *draft) take(line model.Line, units int64, back Back) {
	if units == 0 {
		return
	}
	d.kept[line.ProductID] -= units
	d.out -= units
	d.lines = append(d.lines, model.ReturnLine{
		ProductID: line.ProductID, SKU: line.SKU, Name: line.Name, Units: units, WrittenOff: back.WrittenOff, Reason: back.Reason,
	})
}

// movements bring every unit back, so that a product's history also shows those that are then written off.
func (d *draft) movements(journalID int64) (all []stock.Movement) {
	for _, line := range d.lines {
		m := stock.Movement{
			Item: stock.Item{WarehouseID: d.order.WarehouseID, ProductID: line.ProductID},
			Kind: stock.Returned, OnHand: line.Units, OrderID: d.order.ID, JournalID: journalID, Note: line.Reason,
		}
		if all = append(all, m); line.WrittenOff {
			m.Kind, m.OnHand = stock.WrittenOff, -line.Units
			all = append(all, m)
		}
	}
	return all
}

// credited is what the journal keeps of a return.
type credited struct {
	OrderID    int64  `json:"order_id"`
	CreditNote string `json:"credit_note"`
	Total      string `json:"total"`
}

// commit writes drafts of different orders, none of them empty: stock, credit notes, returns and events.
func commit(ctx context.Context, tx *db.Tx, drafts []*draft, actor model.Actor, journalID int64) ([]credited, error) {
	var movements []stock.Movement
	amounts := map[int64]model.Totals{}
	for _, d := range drafts {
		movements = append(movements, d.movements(journalID)...)
		d.order.Returns = append(d.order.Returns, model.Return{Lines: d.lines})
		amounts[d.order.ID] = d.order.Credit(len(d.order.Returns) - 1)
	}
	orders := db.Column(drafts, func(d *draft) *model.Order { return d.order })
	credit.LockFor(tx, orders...)
	stock.Hold(tx, append(campaigns.Lock(tx, orders...).Items, stock.Items(movements)...))
	stock.Move(tx, movements)
	if err := chain.Credit(ctx, tx, orders, amounts); err != nil {
		return nil, err
	}

	var log orderlog.Log
	all := db.Column(drafts, func(d *draft) credited {
		note := d.order.Documents[len(d.order.Documents)-1]
		event := model.Event{Kind: model.EventPartReturned, ActorID: actor.ID, Detail: model.EventDetail{Reference: note.Number}}
		if d.out == 0 {
			event.Kind = model.EventReturned
		}
		log.Add(d.order, event)
		campaigns.Free(tx, &log, d.order)
		d.insert(tx, note.Number, note.IssuedAt, actor.ID, journalID)
		return credited{d.order.ID, note.Number, d.order.Money(note.Total()).String()}
	})
	log.Write(tx)
	return all, nil
}

func (d *draft) insert(tx *db.Tx, creditNote string, at time.Time, actorID, journalID int64) {
	tx.Queue(`
		WITH made AS (
			INSERT INTO returns (order_id, warehouse_id, credit_note, at, actor_id, journal_id)
			VALUES ($1, $2, $3, $4, nullif($5::bigint, 0), $6) RETURNING id)
		INSERT INTO return_lines (return_id, product_id, units, written_off, reason, position)
		SELECT id, l.* FROM made, unnest($7::bigint[], $8::bigint[], $9::boolean[], $10::text[]) WITH ORDINALITY l`,
		d.order.ID, d.order.WarehouseID, creditNote, at, actorID, journalID,
		db.Column(d.lines, func(l model.ReturnLine) int64 { return l.ProductID }),
		db.Column(d.lines, func(l model.ReturnLine) int64 { return l.Units }),
		db.Column(d.lines, func(l model.ReturnLine) bool { return l.WrittenOff }),
		db.Column(d.lines, func(l model.ReturnLine) string { return l.Reason }))
}
