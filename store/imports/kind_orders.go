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
	apply: applyOrders,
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
		line := readLine(row, shops[shop])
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
		if shop != order.request.Shop && order.request.Shop != "" {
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
	sound := slices.DeleteFunc(slices.Clone(chunk), func(o *fileOrder) bool { return o.faults != nil })
	outcomes, err := r.orders.Import(ctx, r.actor, db.Column(sound, func(o *fileOrder) orders.Request {
		// Sorted, so that an order is still recognised after someone sorts the file.
		request := o.request
		request.Lines = slices.SortedStableFunc(slices.Values(request.Lines), func(a, b orders.Wanted) int { return cmp.Compare(a.SKU, b.SKU) })
		return request
	}), r.dryRun())
	if err != nil {
		return tally{}, err
	}
	var t tally
	for i, order := range sound {
		switch err := outcomes[i].Err; {
		case err == nil:
			for _, row := range order.rows {
				t.add(row, catalog.Outcome{Changed: !outcomes[i].Repeated})
			}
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
