package imports

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"surtido/internal/table"
	"surtido/store/catalog"
	"surtido/store/internal/db"
	"surtido/store/model"
	"surtido/store/orders"
)

var orderKind = kind{
	name: "orders", permission: model.WriteOrders,
	columns: []table.Column{
		{Name: "reference", Required: true, Aliases: []string{"número de pedido", "order number", "pedido", "order", "orden", "referencia", "ref", "folio"}},
		{Name: "shop", Required: true, Aliases: shopAliases},
		skuColumn,
		{Name: "units", Aliases: []string{"unidades", "unidades sueltas", "piezas", "und", "cantidad", "quantity", "qty"}},
		{Name: "cases", Aliases: []string{"cajas"}},
	},
	oneOf: []string{"units", "cases"},
	apply: applyOrders,
	export: export{
		permission: model.UseFiles, values: "o.reference, s.code, l.sku, l.units, o.id",
		from: "orders o JOIN order_lines l ON l.order_id = o.id JOIN shops s ON s.id = o.shop_id JOIN warehouses w ON w.id = o.warehouse_id",
		key:  []string{"o.id", "l.position"}, country: "w.country",
		only: "NOT EXISTS (SELECT FROM order_events WHERE order_id = o.id AND kind = 'cancelled')",
		finish: func(i *Imports, v []any) []any {
			if id, ok := v[4].(int64); ok && v[0] == "" {
				v[0] = i.ownReference(id)
			}
			return append(v[:4], nil)
		},
	},
}

// fileOrder is the rows that share a reference.
type fileOrder struct {
	request orders.Request
	rows    []int                // parallel to request.Lines
	faults  map[int]*model.Error // by row
}

func (o *fileOrder) fail(row int, fault *model.Error) {
	if o.faults == nil {
		o.faults = map[int]*model.Error{}
	}
	o.faults[row] = fault
}

func applyOrders(ctx context.Context, r *run) error {
	all, err := r.readOrders(ctx)
	if err != nil {
		return err
	}
	for len(all) > 0 {
		// A dry run is one chunk, because each order must see the stock that the earlier ones would take.
		n := 0
		for rows := 0; n < len(all) && (rows < chunkRows || r.dryRun()); n++ {
			rows += len(all[n].rows)
		}
		if err := r.chunk(ctx, func(catalog.Batch) (tally, error) { return r.placeOrders(ctx, all[:n]) }); err != nil {
			return err
		}
		all = all[n:]
	}
	return nil
}

// readOrders gathers the rows of each reference, in the order of their first rows.
func (r *run) readOrders(ctx context.Context) ([]*fileOrder, error) {
	var where db.Where
	where.ShopsOf(r.actor)
	shops, err := r.places(ctx, `SELECT s.key, w.country FROM shops s JOIN warehouses w ON w.id = s.warehouse_id WHERE `+where.SQL(), where.Args...)
	if err != nil {
		return nil, err
	}
	var all []*fileOrder
	var order *fileOrder
	byReference := map[string]*fileOrder{}
	for row, err := range r.file.Rows() {
		if err != nil {
			return nil, err
		}
		reference, shop := model.CodeKey(row.Code("reference")), model.CodeKey(row.Code("shop"))
		locale, served := shops[shop]
		if !served {
			row.Fail("shop", "catalog.unknown_shop", map[string]any{"Code": model.Clip(shop, model.MaxCodeLength)})
		}
		line := readLine(row, locale)
		// Merged cells leave a reference on its first row alone. Placing only that row would use the reference up.
		continues := order != nil && row.Empty("reference") && row.Empty("shop") && line.SKU != ""
		if !continues {
			order = byReference[reference]
		}
		if order == nil {
			order = &fileOrder{request: orders.Request{Reference: reference, Shop: shop}}
			all, byReference[reference] = append(all, order), order
		}
		order.rows, order.request.Lines = append(order.rows, row.Number), append(order.request.Lines, line)
		if shop != order.request.Shop && order.faults == nil {
			row.Fail("shop", "import.other_shop", map[string]any{"Row": order.rows[0]})
		}
		if row.Err() != nil {
			order.fail(row.Number, row.Err())
		}
	}
	return all, nil
}

func readLine(row *table.Row, locale table.Locale) orders.Wanted {
	line := orders.Wanted{SKU: model.CodeKey(row.Code("sku")), Units: row.Int("units", locale), Cases: row.Int("cases", locale)}
	switch {
	case line.Units < 0:
		row.Fail("units", "import.negative", nil)
	case line.Cases < 0:
		row.Fail("cases", "import.negative", nil)
	case line.Units+line.Cases == 0:
		row.Fail("units", "import.no_quantity", nil)
	}
	return line
}

func (r *run) placeOrders(ctx context.Context, chunk []*fileOrder) (tally, error) {
	var t tally
	sound, err := r.skipPlaced(ctx, slices.DeleteFunc(slices.Clone(chunk), func(o *fileOrder) bool { return o.faults != nil }), &t)
	if err != nil {
		return tally{}, err
	}
	outcomes, err := r.orders.Import(ctx, r.actor, db.Column(sound, func(o *fileOrder) orders.Request { return o.request }), r.dryRun())
	if err != nil {
		return tally{}, err
	}
	for i, order := range sound {
		switch err := outcomes[i].Err; {
		case err == nil:
			order.accept(&t, !outcomes[i].Repeated)
		case model.IsKind(err, model.KindInvalid), model.IsKind(err, model.KindConflict):
			order.blame(model.AsError(err))
		default:
			return tally{}, err
		}
	}
	for _, order := range chunk {
		order.reject(&t)
	}
	return t, nil
}

// skipPlaced counts the orders that exist already, and gives the rest.
func (r *run) skipPlaced(ctx context.Context, all []*fileOrder, t *tally) (rest []*fileOrder, _ error) {
	placed, err := r.placedBefore(ctx, db.Column(all, func(o *fileOrder) string { return o.request.Reference }))
	for _, order := range all {
		namesakes := placed[order.request.Reference]
		switch same := slices.IndexFunc(namesakes, func(o placedOrder) bool { return o.is(order.request) }); {
		case same >= 0:
			// Only the first chunk of a pass can hold orders that an earlier pass placed and didn't live to count.
			order.accept(t, namesakes[same].ByThisJob && r.reached == r.job.Chunks+1)
		case namesakes != nil:
			order.blame(model.Invalid("order.reference_reused", "Reference", order.request.Reference))
		default:
			rest = append(rest, order)
		}
	}
	return rest, err
}

func (o *fileOrder) accept(t *tally, changed bool) {
	for _, row := range o.rows {
		t.add(row, catalog.Outcome{Changed: changed})
	}
}

// blame gives each detail of a refusal to the rows of its product, or the refusal itself to every row.
func (o *fileOrder) blame(refusal *model.Error) {
	bySKU := map[string]*model.Error{}
	for _, detail := range refusal.Details {
		if sku, ok := detail.Args["SKU"].(string); ok {
			bySKU[model.CodeKey(sku)] = detail
		}
	}
	for i, line := range o.request.Lines {
		if detail := bySKU[line.SKU]; detail != nil {
			o.fail(o.rows[i], detail)
		}
	}
	if o.faults == nil {
		whole := &model.Error{Kind: refusal.Kind, Key: refusal.Key, Args: refusal.Args}
		for _, row := range o.rows {
			o.fail(row, whole)
		}
	}
}

// reject rejects every row of an order that has a fault. The sound ones point at the first faulty one.
func (o *fileOrder) reject(t *tally) {
	if o.faults == nil {
		return
	}
	first := slices.Min(slices.Collect(maps.Keys(o.faults)))
	together := model.Invalid("import.order_rejected", "Reference", model.Clip(o.request.Reference, model.MaxCodeLength), "Row", first)
	for _, row := range o.rows {
		t.add(row, catalog.Outcome{Err: cmp.Or(o.faults[row], together)})
	}
}
