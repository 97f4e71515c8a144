package imports

import (
	"context"
	"strings"

	"surtido/internal/table"
	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/model"
	"surtido/store/shipping"
)

const (
	maxWaybills = 3000
	// Each waybill locks an order and all of its products, so a chunk takes fewer of them than it would rows.
	chunkWaybills = 100
)

var returnKind = kind{
	name: "returns", permission: model.ShipOrders,
	columns: []table.Column{
		{Name: "waybill", Required: true, Aliases: []string{
			"guía", "número de guía", "guía de despacho", "guía de remisión", "orden de despacho", "remisión", "despacho", "dispatch number", "dispatch order",
		}},
		{Name: "sku", Aliases: skuColumn.Aliases},
		{Name: "units", Aliases: []string{"unidades", "piezas", "und", "cantidad", "quantity", "qty"}},
		{Name: "reason", Aliases: []string{"motivo", "razón", "causa", "causal"}},
		{Name: "written_off", Aliases: []string{"dar de baja", "dado de baja", "baja", "merma", "write off"}},
	},
	limit: checkWaybills,
	apply: applyReturns,
	export: export{
		permission: model.ReadWarehouse,
		values: `(SELECT number FROM documents WHERE order_id = r.order_id AND kind = 'dispatch_order'),
			(SELECT sku FROM order_lines WHERE order_id = r.order_id AND product_id = l.product_id),
			l.units, l.reason, CASE WHEN l.written_off THEN 'yes' ELSE 'no' END`,
		from: "returns r JOIN return_lines l ON l.return_id = r.id JOIN warehouses w ON w.id = r.warehouse_id",
		key:  []string{"r.id", "l.position"}, country: "w.country",
	},
}

// checkWaybills stops reading at the first waybill too many.
func checkWaybills(file *table.Table) error {
	seen := map[string]bool{}
	for row, err := range file.Rows() {
		if err != nil {
			return err
		}
		if number := model.CodeKey(row.Code("waybill")); number != "" {
			seen[number] = true
		}
		if len(seen) > maxWaybills {
			return model.TooLarge("return.too_many_waybills", "Max", maxWaybills)
		}
	}
	return nil
}

// fileWaybill is the rows that share a waybill.
type fileWaybill struct {
	shipping.Waybill
	rows       []int // parallel to Rows
	unreadable []Rejection
}

func applyReturns(ctx context.Context, r *run) error {
	if err := checkWaybills(r.file); err != nil {
		return err
	}
	// If these two columns only went unrecognised, whole shipments would come back, and a return can't be undone.
	if unknown := r.file.Ignored(); !r.file.Has("sku") && !r.file.Has("units") && len(unknown) >= 2 {
		return model.Invalid("return.unknown_columns", "Columns", model.Clip(strings.Join(unknown, ", "), model.MaxNameLength))
	}
	all, err := readWaybills(r.file)
	for err == nil && len(all) > 0 {
		n := 0
		for rows := 0; n < min(len(all), chunkWaybills) && rows < chunkRows; n++ {
			rows += len(all[n].rows)
		}
		err = r.chunk(ctx, func(batch catalog.Batch) (tally, error) { return r.takeBack(ctx, batch, all[:n]) })
		all = all[n:]
	}
	return err
}

// readWaybills gathers the rows of each waybill, in the order of their first rows.
func readWaybills(file *table.Table) (all []*fileWaybill, _ error) {
	byNumber := map[string]*fileWaybill{}
	for row, err := range file.Rows() {
		if err != nil {
			return nil, err
		}
		number, back := model.CodeKey(row.Code("waybill")), readBack(row)
		w := byNumber[number]
		if w == nil {
			w = &fileWaybill{Waybill: shipping.Waybill{Number: number}}
			all, byNumber[number] = append(all, w), w
		}
		if row.Err() != nil {
			w.unreadable = append(w.unreadable, Rejection{Row: row.Number, Reason: row.Err()})
		} else {
			w.rows, w.Rows = append(w.rows, row.Number), append(w.Rows, back)
		}
	}
	return all, nil
}

// readBack never lets a forgotten cell, or a zero, pass for "everything".
func readBack(row *table.Row) shipping.Back {
	back := shipping.Back{SKU: row.Code("sku"), Units: row.Int("units", table.Locale{}), Reason: row.Text("reason")}
	back.WrittenOff = !row.Empty("written_off") && row.Bool("written_off")
	switch {
	case row.Empty("sku") && row.Empty("units"):
	case back.SKU == "":
		row.Fail("sku", "return.both_or_neither", nil)
	case back.Units <= 0:
		row.Fail("units", "return.both_or_neither", nil)
	}
	return back
}

func (r *run) takeBack(ctx context.Context, batch catalog.Batch, chunk []*fileWaybill) (t tally, _ error) {
	outcomes, err := r.shipping.Import(ctx, batch, db.Column(chunk, func(w *fileWaybill) shipping.Waybill { return w.Waybill }))
	if err != nil {
		return t, err
	}
	for i, w := range chunk {
		t.rejections = append(t.rejections, w.unreadable...)
		for j, row := range w.rows {
			t.add(row, outcomes[i][j])
		}
	}
	return t, nil
}
